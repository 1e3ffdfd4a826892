"""A file as people save it -> a table of text. Nothing here knows about customers."""
