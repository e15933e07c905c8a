"""What every other package stands on: frames, vectors, the sea, records, kernels and errors."""

VERSION = "1.1.0"
