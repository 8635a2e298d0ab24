"""How does a WhatsApp message become one recorded reply?"""
