"""The facts, flags and tables of each file in sections/, which has its sentences."""
