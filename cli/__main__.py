from kgevent.cli.main import main

main()
