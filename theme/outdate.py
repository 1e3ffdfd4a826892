"""Leave nothing of a plain render that `quarto preview` would take for current.

It serves any document that is newer than report.qmd, and reuses the cells' last output even with
`freeze: false`, though the data may have changed since.
"""

import os
import shutil
from pathlib import Path

if "MERCAFRESH_PREPARED" not in os.environ:
    shutil.rmtree(".quarto/_freeze", ignore_errors=True)
    for document in os.environ["QUARTO_PROJECT_OUTPUT_FILES"].splitlines():
        if Path(document).stem == "report":
            earlier = Path("report.qmd").stat().st_mtime - 1
            os.utime(document, (earlier, earlier))
