"""Files with a row for each customer -> a checked history, and today's customers."""
