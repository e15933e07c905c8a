"""The processes that watch a session or feed it input. Once the clock runs, none is waited for."""
