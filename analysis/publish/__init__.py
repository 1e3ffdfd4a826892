"""The output files, Quarto and the folder that they land in."""
