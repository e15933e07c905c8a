"""Signals as standard ROS messages in CDR bytes, and back. The same bytes go to DDS and to the bag."""
