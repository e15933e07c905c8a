from rov_sim_cli.main import main

main()
