"""The list: who may be on it, who is, and what became of the earlier ones."""
