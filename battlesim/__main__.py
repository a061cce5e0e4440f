"""`python -m battlesim` is the `battlesim` command."""

from battlesim.cli.app import main

if __name__ == "__main__":
    main()
