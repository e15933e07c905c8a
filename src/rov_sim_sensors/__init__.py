"""Navigation sensors and their estimator, sonars, and what the cameras need kept: lamps, pan and tilt, and silt."""
