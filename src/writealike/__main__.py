from writealike.cli import main

main()
