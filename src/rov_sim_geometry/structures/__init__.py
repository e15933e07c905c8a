"""The shapes of each kind of structure, in its own frame. `rov_sim_geometry.sites` lists the kinds."""
