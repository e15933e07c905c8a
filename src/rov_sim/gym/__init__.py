"""Gymnasium environments. Importing this registers them; their ids and keyword arguments are public."""

from rov_sim_core.errors import RovSimError

try:
    import gymnasium
except ImportError:
    raise RovSimError("rov_sim.gym needs Gymnasium. Run: pip install '.[gym]'") from None

gymnasium.register("RovSim/StationKeeping-v0", "rov_sim.gym.open_water:StationKeeping", max_episode_steps=200)
gymnasium.register("RovSim/PathFollowing-v0", "rov_sim.gym.open_water:PathFollowing", max_episode_steps=600)
gymnasium.register("RovSim/Exercise-v0", "rov_sim.gym.exercise:ExerciseEnv")
