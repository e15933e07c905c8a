"""The hydrodynamics node: hulls, thrusters and arms in one MuJoCo model."""
