from otviz.cli import main

main()
