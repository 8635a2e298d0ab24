"""May this sentence, sizing or discount go out, given this evidence?"""
