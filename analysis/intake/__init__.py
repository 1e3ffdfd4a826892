"""A file as people save it -> tidy customers, and what was noticed on the way."""
