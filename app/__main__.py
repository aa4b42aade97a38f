"""`python -m annograph` is the `annograph` command."""

from annograph.cli.main import main

main()
