"""What does this voice note say?"""
