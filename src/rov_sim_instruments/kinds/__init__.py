"""One file for each kind of instrument. `rov_sim_instruments.table` lists them."""
