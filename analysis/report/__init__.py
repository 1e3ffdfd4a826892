"""Results -> the documents: each section's facts, tables and charts, the brand, and Quarto."""
