"""A file as people save it -> a table with typed columns. Nothing here knows about customers."""
