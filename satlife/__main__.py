from satlife.cli.main import main

main()
