"""Results -> charts, tables and sentences. Nothing here computes a statistic."""
