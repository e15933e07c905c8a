"""What passes between the components, and to and from the outside: inputs, signals and ROS messages."""
