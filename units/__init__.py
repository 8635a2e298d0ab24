"""Which measurements does this text hold?"""
