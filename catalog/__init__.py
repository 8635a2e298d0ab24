"""Which products does this ERP export hold, with which typed attributes?"""
