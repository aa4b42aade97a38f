"""The start of the `annograph` command, and of `python -m annograph`."""

from annograph.cli.interrupts import ending_on_ctrl_c


def main() -> None:
    with ending_on_ctrl_c():
        # Imported here, so that Ctrl-C during the imports is handled too.
        from annograph.cli import main as commands

        commands.main()


if __name__ == "__main__":
    main()
