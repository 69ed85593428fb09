"""The frozen app's script. Its workers start here too, and `main` hands them to multiprocessing."""

from twinsight.gui.app import main

if __name__ == "__main__":
    main()
