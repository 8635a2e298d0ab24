"""What does this voice note say, and how does a reply sound?"""
