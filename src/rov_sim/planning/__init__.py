"""From a session's options to its plan, which is settled before any process starts."""
