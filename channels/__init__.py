"""How do WhatsApp and the counter page reach the agent?"""
