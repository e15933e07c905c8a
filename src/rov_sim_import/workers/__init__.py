"""Scripts that `isolation` runs. They import nothing of rov-sim, so that they start quickly."""
