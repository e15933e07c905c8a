"""The graph as ROS 2 nodes, one process each. Only this package imports rclpy."""
