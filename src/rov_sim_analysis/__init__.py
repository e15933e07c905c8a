"""Work done away from a live session: debriefs, design reports, data sets, cables, logs and fits."""
