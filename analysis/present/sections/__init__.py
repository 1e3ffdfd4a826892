"""One module for each section of the report. Each writes the passages that its .qmd places."""
