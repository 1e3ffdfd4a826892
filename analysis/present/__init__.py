"""Results -> named facts, tables and plots. The sentences are in sections/."""
