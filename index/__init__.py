"""Which eight rows answer this query, and how many match in all?"""
