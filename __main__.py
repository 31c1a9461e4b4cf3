"""`python -m rigidkit`: the same as the `rigidkit` command."""

from .cli import main

if __name__ == "__main__":
    main()
