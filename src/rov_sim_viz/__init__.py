"""Pictures of a session: the Open3D viewer and the RViz markers. They read topics, never the models."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
