"""Interpret the images of one comparison consistently, where one of them alone would be ambiguous."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from otviz.core.errors import InputError
from otviz.core.grid_alignment import resample_array
from otviz.io.images import DecodedImage, ImageFile, is_automatic
from otviz.io.mass import Interpretation, interpret_content, score_content
from otviz.io.pixels import Pixels
from otviz.io.reading import MassFrom, Options, check_options
from otviz.io.tables import TableFile

VoteKey = tuple[MassFrom, bool]
"""The source of mass, and whether a background is removed."""

_MASK_SHAPE = (32, 32)
_MAX_MASK_DIFFERENCE = (
    0.15  # Of the mask's area. One mask, cut out again a pixel or two away, stays below it.
)


def align_options(requests: Sequence[tuple[ImageFile | TableFile, Options]]) -> list[Options]:
    """Return the options of each request, with ambiguous interpretations resolved.

    An ambiguous image takes, of its interpretations, the one with the most weight over all inputs. Images
    that share a mask are read by their content, since the mask cannot tell them apart. Tables, explicit
    choices and requests that `read` rejects are returned unchanged.
    """
    aligned = [options.copy() for _, options in requests]
    images: dict[int, DecodedImage] = {}
    candidates: dict[int, list[Interpretation]] = {}
    for index, (file, options) in enumerate(requests):
        with suppress(InputError):
            check_options(options)
            if isinstance(file, ImageFile) and (image := file.decode(options)):
                images[index], candidates[index] = image, image.list_interpretations(options)
    masked = find_masked_images(images, candidates, aligned)
    for index in masked:
        candidates[index] = interpret_content(images[index].pixels)

    votes = count_votes(candidates.values())
    for index, interpretations in candidates.items():
        if len(interpretations) > 1 or index in masked:
            mass_from, is_drawing = max(map(get_vote_key, interpretations), key=lambda key: (votes[key], key))
            aligned[index]["background"] = "remove" if is_drawing else "keep"
            # Naming the polarity drops marks of the other one, so it is named only where it is ambiguous.
            if (
                mass_from == "opacity"
                or sum(candidate.background is not None for candidate in interpretations) > 1
            ):
                aligned[index]["mass_from"] = mass_from
    return aligned


def find_masked_images(
    images: dict[int, DecodedImage], candidates: dict[int, list[Interpretation]], options: Sequence[Options]
) -> list[int]:
    """Return the indices of the images whose opacity is a shared mask, and so is not their mass."""
    return _find_shared_masks(
        {
            index: images[index].pixels
            for index, interpretations in candidates.items()
            if is_automatic(options[index])
            and any(candidate.mass_from == "opacity" for candidate in interpretations)
        }
    )


def count_votes(candidates: Iterable[list[Interpretation]]) -> dict[VoteKey, float]:
    votes: defaultdict[VoteKey, float] = defaultdict(float)
    for interpretations in candidates:
        for candidate in interpretations:
            votes[get_vote_key(candidate)] += candidate.weight
    return votes


def get_vote_key(interpretation: Interpretation) -> VoteKey:
    return interpretation.mass_from, interpretation.background is not None


def _find_shared_masks(images: dict[int, Pixels]) -> list[int]:
    """Return the indices of the images that have content, inside the same mask as a different image."""
    masks = {
        index: resample_array(pixels.opacity, _MASK_SHAPE)
        for index, pixels in images.items()
        if pixels.opacity is not None
    }
    return [
        index
        for index, mask in masks.items()
        if any(
            np.abs(mask - other_mask).sum() <= _MAX_MASK_DIFFERENCE * mask.sum()
            and not np.array_equal(images[index].colors, images[other_index].colors)
            for other_index, other_mask in masks.items()
        )
        and score_content(images[index]) > 0
    ]
