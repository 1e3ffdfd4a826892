"""`mercafresh init`: a first look at a file, and the commented study.yml that it suggests."""
