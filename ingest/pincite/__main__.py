from pincite.apps.cli import main

main()
