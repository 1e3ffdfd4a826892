"""A table of text -> typed and checked customers, and their splits."""
