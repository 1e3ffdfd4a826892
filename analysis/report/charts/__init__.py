"""One function for each chart. A chart draws computed values: it never fits or counts."""
