"""The component that runs the instruments and the estimator; sonars; and the lamps, pan and tilt, and silt."""
