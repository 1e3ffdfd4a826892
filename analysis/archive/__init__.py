"""What earlier periods left: summaries, lists, refusals, and the sheets that came back."""
