"""The pilot's console: four displays that show only what a real one could."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
