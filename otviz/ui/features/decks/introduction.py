"""A twenty-minute introduction to optimal transport, as the scenes of a deck."""

from typing import Any

TITLE = "Optimal transport in twenty minutes"

_BLOCKS = {"piles": {"source": [3, 5, 2, 1, 3], "target": [2, 3, 4, 5, 0]}, "p": 1}


def _create_pair_values(source: str, target: str, **settings: Any) -> dict[str, Any]:
    return {"source": {"preset": source}, "target": {"preset": target}, **settings}


def _create_scene(
    title: str, caption: str, notes: str, page: str, values: Any, section: int = 0
) -> dict[str, Any]:
    texts = {"title": title, "caption": caption, "notes": notes}
    return texts | {"page": page, "values": values, "section": section}


SCENES = [
    _create_scene(
        "Two ways from here to there",
        "On the left, mass moves. On the right, it fades out and in.",
        "1 minute. Let it play before you speak. Ask which side looks like the halfway point between a J and "
        "a V. The right is the ordinary average, pixel by pixel: two ghosts. The left treats the letter as a "
        "pile of sand and shovels it with the least effort. Press space near the middle. Today is about the "
        "left side: what that effort is, and what it is good for.",
        "images",
        _create_pair_values("J", "V", size=128),
    ),
    _create_scene(
        "Distance is the least work",
        "Fill the orange outline. A block costs the number of steps that it moves.",
        "2½ minutes. There are 14 blocks. Let the audience call out moves, and drag them. Then ask whether "
        "anyone can do better. The least work is 8, and several plans tie for it. Divide by the 14 blocks, "
        "and the earth mover’s distance W₁ is 4/7: the mean distance that a block travels. Switch to p = 2, "
        "where a move costs its square. Long moves are now dear, and only one best plan is left.",
        "earth-mover",
        _BLOCKS,
    ),
    _create_scene(
        "A plan is a table",
        "Its rows add up to the source, and its columns to the target.",
        "1½ minutes. Each cell counts the blocks that go from one pile to another. Read one row aloud. Any "
        "table with these row and column sums is a plan: in other words, a joint distribution with these two "
        "marginals. Multiply by the costs, cell by cell, and add. Both the work and the rules are linear in "
        "the table, so finding the best plan is a linear program.",
        "earth-mover",
        _BLOCKS,
        section=1,
    ),
    _create_scene(
        "On a line, just count",
        "Where the running totals differ, that many blocks must cross.",
        "1 minute. The running totals are 3, 8, 10, 11 against 2, 5, 9, 14. So 1, 3, 1 and 3 blocks have to "
        "cross the four borders, whatever the plan. That makes 8 again, with no search. Keep this picture: "
        "W₁ is the area between two cumulative distributions. It comes back at the end.",
        "earth-mover",
        _BLOCKS,
        section=2,
    ),
    _create_scene(
        "From blocks to sand",
        "The leftmost tenth goes to the leftmost tenth, and so on.",
        "1½ minutes. Make the blocks tiny and nothing changes: mass keeps its order, so each quantile goes "
        "to the same quantile. Move every grain part of the way, and you get the geodesic on the left. Pause "
        "halfway. The mixture has three bumps and nothing between them, while the geodesic has mass where "
        "neither end has much. Sketch a new source to show that this is live.",
        "1d",
        _create_pair_values("Bell", "Two peaks", p=2),
    ),
    _create_scene(
        "In the plane, there is no order",
        "Now the plan has to be searched for. Each line is a piece of it.",
        "1½ minutes. Think of five depots that supply many shops. Sorting no longer helps, so a solver finds "
        "the plan, and proves that none is cheaper. Each depot ends up with its own territory. Drag a depot "
        "on the source pad, and ask beforehand which shops will change hands.",
        "points",
        _create_pair_values("Five depots", "Lattice", p=2),
    ),
    _create_scene(
        "A picture is a pile of mass",
        "Every pixel travels in a straight line, at its own steady speed.",
        "1½ minutes. This is the same problem with thousands of points. The ring has a hole and the star has "
        "none, so ask where the star will tear. Brush one arm of the star on the left panel to follow its "
        "mass. Then ask for a shape and draw it. W₂ is the root mean square of how far the mass travels, so "
        "it has a unit: pixels.",
        "images",
        _create_pair_values("Star", "Ring", size=128, player={"view": "particles"}),
    ),
    _create_scene(
        "Why not KL?",
        "Once two distributions stop overlapping, only W still knows how far apart they are.",
        "2 minutes. KL, Jensen–Shannon and total variation compare heights place by place, and never ask how "
        "far one place is from another. Drag Q slowly away. When the overlap ends, KL is infinite, JS sticks "
        "at ln 2 and TV at 1. W keeps growing with the gap. To be fair to KL: it is cheap, and it is what "
        "maximum likelihood minimizes.",
        "divergences",
        {},
    ),
    _create_scene(
        "A learner needs a slope",
        "Two models roll downhill from the same start. One of them never moves.",
        "1 minute. A flat score has no gradient, so the model that trains on JS stands still, however wrong "
        "it is. The one that trains on W₁ walks to the data. This is the idea behind the Wasserstein GAN. "
        "Drag the start until it overlaps the data, and JS wakes up.",
        "divergences",
        {},
        section=4,
    ),
    _create_scene(
        "An average that keeps its shape",
        "The barycenter is the shape that is closest, in W₂, to all the others.",
        "2 minutes. The mean of some numbers is the point with the least sum of squared distances to them. "
        "Put W₂ in that sentence, and you have the barycenter. Drag the handle to a corner, then along an "
        "edge: between two shapes it is the geodesic that we saw. In the middle it is still one shape, while "
        "the ordinary mean is three laid over each other.",
        "barycenter",
        {"example": "Images"},
    ),
    _create_scene(
        "Fifty discs, one disc",
        "Average the pixels and get a smear. Average the places and get the shape back.",
        "1 minute. These are copies of one shape at random places and sizes. Ask what a typical one looks "
        "like. The mean looks like none of them. The barycenter is the shape itself, at the mean place and "
        "the mean size. If phones have joined the room, this is the moment to average their drawings.",
        "barycenter",
        {"example": "Many shapes", "shape": "Disc", "count": 50},
    ),
    _create_scene(
        "How good was the forecast?",
        "CRPS is W₁ to what happened, less a credit for the forecast’s own spread.",
        "2 minutes. A forecast is a distribution, and what happened is a single spike. Moving all the mass "
        "to the spike costs W₁: the area between the cumulative curves, as with the blocks. CRPS squares the "
        "gap between the curves instead, which comes to W₁ less half the mean distance between two draws of "
        "the forecast. Drag the observed value. For a point forecast, both are the absolute error.",
        "crps",
        {},
    ),
    _create_scene(
        "Honest doubt should pay",
        "Trained on W₁ alone, a forecast collapses to the median. CRPS finds the truth.",
        "1½ minutes. Why the credit? Take a coin that shows 1 three times in ten. By W₁, the honest forecast "
        "expects to lose 0.42 and “always 0” only 0.30, so hiding doubt wins. By CRPS, honesty loses 0.21, "
        "and wins. Close with three things: the distance is the least work; it sees how far, where KL does "
        "not; and its averages move mass rather than fade it.",
        "crps",
        {},
        section=2,
    ),
]
