"""A reply as typed blocks, the check of their structure, and their renderers."""
