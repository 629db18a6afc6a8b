"""`python -m p2p_universalis` is the `universalis` command."""

from p2p_universalis.cli import main

if __name__ == "__main__":
    main()
