"""The entry point. It imports nothing before it can take a Ctrl-C."""


def main() -> None:
    try:
        from satlife.cli.main import main as command_line

        command_line()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
