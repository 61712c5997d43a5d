from lagnet.cli import main

main()
