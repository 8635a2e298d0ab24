"""Which lines of text does a customer's file hold?"""
