"""The steps of the closed-world check, from a draft's characters to its claims."""
