"""The command line. A command is one module, built from `inputs`, `progress` and `output`."""

import sys
from pathlib import Path
from typing import Any, NoReturn

import click

from otviz.cli.barycenter import barycenter
from otviz.cli.distance import distance
from otviz.cli.export import export_html
from otviz.cli.launch import BUILT_IN_DECK_NAMES, start_app
from otviz.cli.morph import morph
from otviz.cli.output import configure_streams, discard_unwritable_output, print_message
from otviz.cli.recolor import recolor
from otviz.cli.startup import configure_libraries
from otviz.core.errors import InputError


@click.command()
@click.argument("deck")
@click.pass_context
def _open_deck(context: click.Context, deck: str) -> None:
    start_app(**context.find_root().params, deck=deck)


class _CommandsOrDeck(click.Group):
    """A group that takes an argument that is not a command name as the path of a deck."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_interspersed_args = self.commands.keys().isdisjoint(args)  # options may follow a deck
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[str | None, Any, list[str]]:
        argument = args[0]
        if argument in self.commands:
            return super().resolve_command(ctx, args)
        if argument not in BUILT_IN_DECK_NAMES and not Path(argument).exists():
            ctx.fail(f"There is no command and no deck file called {argument!r}.")
        return argument, _open_deck, ["--", *args]


@click.group(
    cls=_CommandsOrDeck,
    subcommand_metavar="[DECK | COMMAND [ARGS]...]",
    commands=[distance, morph, recolor, barycenter, export_html],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="[default: 8501, or the next free]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--share", is_flag=True, help="Let the local network in, so that phones can join the room.")
@click.version_option(package_name="otviz", message="otviz %(version)s")
@click.pass_context
def command(context: click.Context, port: int | None, no_browser: bool, share: bool) -> None:
    """See optimal transport. With no command, start the app, for this computer only.

    DECK is a saved deck to open, or a built-in one: `intro` (20 minutes) or `course` (90 minutes).
    """
    if context.invoked_subcommand is None:
        start_app(port, no_browser=no_browser, share=share)


def main(arguments: list[str] | None = None) -> None:
    configure_streams()
    configure_libraries()
    try:
        command.main(arguments, prog_name="otviz", standalone_mode=False)
    except InputError as error:
        _exit_with_error(str(error), 1)
    except click.ClickException as error:
        _exit_with_error(f"{error.format_message()} See --help.", error.exit_code)
    except click.Abort:
        _exit_with_error("Stopped.", 130)
    except OSError as error:
        # Errors on the user's files arrive as InputError, so one without a path is from a standard stream.
        subject = f"Cannot access {error.filename!r}" if error.filename else "Cannot write the output"
        _exit_with_error(f"{subject}: {error.strerror or error}.", 1)
    finally:
        discard_unwritable_output()


def _exit_with_error(message: str, exit_code: int) -> NoReturn:
    print_message(f"otviz: {message}")
    sys.exit(exit_code)
