"""One run's outputs: their folder, summary.json, the cache, the terminal and `diff`."""
