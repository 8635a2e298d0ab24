"""The tool-calling model: it interprets and words, and code judges both."""
