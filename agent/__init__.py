"""What does this turn do, and what is the reply?"""
