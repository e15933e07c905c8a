"""What every other package stands on: frames, files, signals and their ROS encoding."""

VERSION = "1.1.0"
