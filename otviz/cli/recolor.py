"""`otviz recolor`"""

from pathlib import Path

import click

from otviz.cli.output import OUTPUT_PATH, print_message, validate_output_path, write_output
from otviz.core.recoloring.transfer import coerce_strength, solve_color_transfer
from otviz.io.color_images import IMAGE_SUFFIXES, encode_color_image
from otviz.io.recoloring import COLOR_DISTANCE_UNIT, encode_cube, load_colors
from otviz.io.writers import format_equation


@click.command(short_help="Give an image the colors of another.")
@click.argument("image", type=click.Path(path_type=Path))
@click.argument("reference", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", type=OUTPUT_PATH, required=True, help="An image (.png, .jpg) or a lookup table (.cube)."
)
@click.option(
    "--strength", type=float, default=1.0, metavar="S", help="From 0 (unchanged) to 1.  [default: 1]"
)
def recolor(image: Path, reference: Path, output: Path, strength: float) -> None:
    """Save IMAGE, at its full size, in the palette of REFERENCE.

    \b
    otviz recolor beach.jpg sunset.jpg -o evening.jpg
    otviz recolor beach.jpg sunset.jpg --strength 0.6 -o evening.cube
    """
    suffix = validate_output_path(output, (*IMAGE_SUFFIXES, ".cube"), [image, reference])
    strength = coerce_strength(strength)
    reference_palette = load_colors(reference, "reference")[1]
    pixels, palette = load_colors(image, "image")
    transfer = solve_color_transfer(palette, reference_palette)
    if suffix == ".cube":
        write_output(output, encode_cube(transfer.create_table(strength)))
    else:
        write_output(output, encode_color_image(transfer.recolor_image(pixels, strength), suffix))
    print_message(f"Between the two palettes, {format_equation(transfer.transport, COLOR_DISTANCE_UNIT)}.")
