"""What `mercafresh report` and the document agree on: where a render's material lies."""

BUILD = "_build"
PASSAGES = "passages.json"
CHART_MARK = "Drawn by mercafresh"
"""In each chart's metadata."""
PREPARED = "MERCAFRESH_PREPARED"
"""Set by `mercafresh report`, which has just filled the build folder for this very render."""
