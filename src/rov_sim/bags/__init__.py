"""rosbag2 bags in MCAP: writing a session, reading it back, and running it again."""
