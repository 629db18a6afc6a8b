"""The terminal interface: `app.run` opens the lobby or a table."""

import os

# Textual reads this on import. A repaint waits for the next frame, which at 60 is up to 17 ms.
os.environ.setdefault("TEXTUAL_FPS", "240")
