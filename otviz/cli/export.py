"""`otviz export`: a deck as one HTML file."""

from pathlib import Path

import click

from otviz.cli.launch import BUILT_IN_DECK_NAMES
from otviz.cli.output import OUTPUT_PATH, validate_output_path, write_output
from otviz.cli.progress import ProgressLine
from otviz.core.errors import InputError


@click.command("export")
@click.argument("deck_name", metavar="DECK")
@click.option(
    "-o", "--output", "output_path", type=OUTPUT_PATH, required=True, help="The .html file to write."
)
@click.option("--notes", "include_notes", is_flag=True, help="Include the speaker notes.")
def export_html(deck_name: str, output_path: Path, include_notes: bool) -> None:
    """Write a deck as one HTML file that plays offline and prints one scene a page.

    DECK is a saved deck, or `intro` or `course` for a built-in one. No browser is needed.
    """
    input_paths = [] if deck_name in BUILT_IN_DECK_NAMES else [Path(deck_name)]
    validate_output_path(output_path, [".html"], input_paths)
    from streamlit import logger

    logger.set_log_level("error")  # It warns of every component that is defined without a server.
    from otviz.jobs.client import JobClient
    from otviz.ui.features.decks.built_in import load_deck
    from otviz.ui.features.decks.export import export_deck, prepare_scenes
    from otviz.ui.features.decks.scene_builder import build_scene_figures

    deck = load_deck(deck_name)
    if not deck.scenes:
        raise InputError(f"The deck {deck_name!r} has no scenes.")
    scenes = prepare_scenes(deck, include_notes=include_notes)
    client, figures_by_scene = JobClient(is_cancelled=lambda: False), []
    with ProgressLine("Exporting", len(scenes)) as progress:
        for scene in scenes:
            figures_by_scene.append(build_scene_figures(scene, client))
            progress.advance_step()
    write_output(output_path, export_deck(deck.title, scenes, figures_by_scene))
