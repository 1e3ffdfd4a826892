"""The quarterly loop: the call list, its follow-up and drift."""
