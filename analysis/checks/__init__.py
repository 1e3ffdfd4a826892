"""Whatever may stop a run on any source: leaks, oversampling and drift."""
