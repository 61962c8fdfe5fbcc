"""The state and the figures of the lesson on divergences."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from otviz.jobs.client import JobClient
from otviz.presets import lessons as examples
from otviz.render.histogram import Histogram
from otviz.ui.components.distance_label import format_number
from otviz.ui.components.figures import Figure
from otviz.ui.features.lessons.divergences import figure_data
from otviz.ui.features.lessons.figures import build_section, create_component, create_note
from otviz.ui.features.lessons.scores.figure_data import (
    FigureData,
    ShiftSeries,
    create_centered_shifts,
    create_pair_shifts,
    create_unit_histogram,
    sample_bin_counts,
)
from otviz.ui.features.lessons.scores.figures import (
    STYLE_SHEET,
    SWEEP,
    BarHeights,
    create_score_figure,
    create_sweep_figure,
    find_nearest_index,
    get_cached_data,
    get_position,
)
from otviz.ui.features.lessons.units import Units, format_length
from otviz.ui.inputs.line import LineInput
from otviz.ui.inputs.pair import load_pair
from otviz.ui.inputs.redaction import redact_line_pair
from otviz.ui.inputs.schema import LineInputValue
from otviz.ui.page_definition import PageDefinition, SharingOptions
from otviz.ui.state.model import PageModel
from otviz.ui.state.store import State

_USER_DATA_SECTION = 5
_WEB = Path(__file__).parent / "web"
_RANKING = create_component(_WEB / "ranking.js", STYLE_SHEET)
_KL_TERMS = create_component(_WEB / "kl_terms.js", STYLE_SHEET)
_DESCENT = create_component(_WEB / "gradient_descent.js", STYLE_SHEET)

_EXAMPLE_UNITS = Units("units")


class Shapes(StrEnum):
    """The keys of `presets.lessons.SHAPES`."""

    DIFFERENT_WIDTHS = "Narrow and wide"
    IDENTICAL = "Twins"
    GAUSSIAN = "With tails"


class PairView(StrEnum):
    SWEEP = "Slide"
    KL_TERMS = "KL by bin"
    FIT = "Fit"
    DESCENT = "Race"


_TenBarHeights = Annotated[BarHeights, Field(min_length=10, max_length=10)]


class DivergencesModel(PageModel):
    """A position that is None, or outside its figure's axis, stands for the figure's default."""

    shapes: Shapes = Shapes.DIFFERENT_WIDTHS
    gap: float | None = None
    near: float = 2.2
    far: float = 6.8
    p: _TenBarHeights = examples.TWO_MODES
    q: _TenBarHeights = examples.ONE_MODE
    centre: float | None = None
    spread: float | None = None
    start: float = 6.0

    source: LineInputValue = {"preset": "Long tail"}
    target: LineInputValue = {"preset": "Two peaks"}
    view: PairView = PairView.SWEEP
    own_gap: float | None = None
    own_centre: float | None = None
    own_spread: float | None = None
    own_start: float | None = None


def _build_sweep(model: DivergencesModel) -> list[Figure]:
    return [create_sweep_figure("gap", model.gap, _get_example_gap_data(model.shapes))]


def _build_ranking(model: DivergencesModel) -> list[Figure]:
    data = _get_example_gap_data(Shapes.IDENTICAL)
    positions = data["positions"]

    def reduce_move(indices: list[int]) -> State:
        return {"near": get_position(positions, indices[0]), "far": get_position(positions, indices[1])}

    indices = [find_nearest_index(positions, gap, data["defaultIndex"]) for gap in (model.near, model.far)]
    return [create_score_figure("ranking", _RANKING, data | {"indices": indices}, moved=reduce_move)]


def _build_kl_terms(model: DivergencesModel) -> list[Figure]:
    p, q = create_unit_histogram(model.p), create_unit_histogram(model.q)
    data = figure_data.create_kl_terms_data(p, q, examples.MAX_BAR_HEIGHT, Units("bins"))
    reducers = {"p": lambda heights: {"p": heights}, "q": lambda heights: {"q": heights}}
    return [create_score_figure("shares", _KL_TERMS, data, **reducers)]


def _build_fit(model: DivergencesModel) -> list[Figure]:
    counts = Histogram(
        examples.FIT_EDGES, sample_bin_counts(examples.FIT_TARGET_HEIGHTS, figure_data.FIT_SAMPLE_COUNT)
    )
    spreads = figure_data.list_spreads(counts)
    data = get_cached_data("fit", lambda: figure_data.create_fit_data(counts, _EXAMPLE_UNITS, spreads))
    return [_create_fit_figure(("centre", "spread"), model.centre, model.spread, data)]


def _build_descent(model: DivergencesModel) -> list[Figure]:
    shifts = _create_example_shifts(Shapes.IDENTICAL)
    data = get_cached_data("descent", lambda: figure_data.create_descent_data(shifts, _EXAMPLE_UNITS))
    return [_create_descent_figure("start", model.start, data)]


def _build_pair_view(model: DivergencesModel) -> list[Figure]:
    """The figure that `model.view` selects, on bins that the pair shares, and a note on the binning."""
    pair = load_pair(LineInput(), model.source, model.target)
    if pair is None:
        return [create_note("Sketch or pick both distributions to compare them.")]
    summary = get_cached_data(f"summary {pair.key}", lambda: figure_data.summarize_pair(pair))
    (p, q), units, key = summary["bins"], summary["units"], f"{model.view} {pair.key}"
    shifts = create_pair_shifts(p, q, (pair.source, pair.target))
    bin_note = f"The shared bins are {format_length(p.width)} {pair.unit} wide"
    unbinned_note = f"Unbinned and unmoved, W₁ is exactly {format_number(summary['w1'])} {pair.unit}"
    match model.view:
        case PairView.SWEEP:
            data = get_cached_data(key, lambda: figure_data.create_gap_data(shifts, units))
            figure = _create_pair_sweep_figure(model.own_gap, data)
        case PairView.KL_TERMS:
            data = figure_data.create_kl_terms_data(p, q, None, units)
            figure = create_score_figure("own-shares", _KL_TERMS, data)
        case PairView.FIT:
            data = _get_pair_fit_data(
                key, figure_data.compute_counts(pair.source, p), units, model.own_spread
            )
            figure = _create_fit_figure(
                ("own_centre", "own_spread"), model.own_centre, model.own_spread, data
            )
            bin_note += ", and the model is centered on one"
            unbinned_note = (
                f"Unbinned, the data has mean {summary['mean']} and standard deviation {summary['deviation']}"
            )
        case PairView.DESCENT:
            data = get_cached_data(key, lambda: figure_data.create_descent_data(shifts, units))
            figure = _create_descent_figure("own_start", model.own_start, data)
            bin_note += ", and losses between them are interpolated"
    return [figure, create_note(f"{bin_note}. {unbinned_note}.")]


def _create_example_shifts(shapes: Shapes) -> ShiftSeries:
    return create_centered_shifts(examples.SHIFT_EDGES, examples.SHAPES[shapes], examples.SHIFT_OFFSETS)


def _get_example_gap_data(shapes: Shapes) -> FigureData:
    shifts = _create_example_shifts(shapes)
    return get_cached_data(f"gap {shapes}", lambda: figure_data.create_gap_data(shifts, _EXAMPLE_UNITS))


def _get_pair_fit_data(key: str, counts: Histogram, units: Units, spread: float | None) -> FigureData:
    """A stored `spread` that lies between the selectable ones is added to them."""
    spreads = figure_data.list_spreads(counts)
    if spread and spreads[0] < spread < spreads[-1] and not np.isclose(spreads, spread, 1e-4, 0).any():
        spreads, key = np.union1d(spreads, [spread]), f"{key} {spread}"
    return get_cached_data(key, lambda: figure_data.create_fit_data(counts, units, spreads))


def _create_pair_sweep_figure(gap: float | None, data: FigureData) -> Figure:
    """Unlike the example's sweep, it rests at zero shift, which it stores as None."""
    positions, default_index = data["positions"], data["defaultIndex"]

    def reduce_move(selection: list[int]) -> State:
        return {"own_gap": None if selection[0] == default_index else get_position(positions, selection[0])}

    selection = [find_nearest_index(positions, gap, default_index), 0]
    shortcut = {"label": "Put Q back", "selection": [default_index, 0]}
    data = data | {"selection": selection, "shortcut": shortcut}
    return create_score_figure("own_gap", SWEEP, data, moved=reduce_move)


def _create_fit_figure(
    names: tuple[str, str], center: float | None, spread: float | None, data: FigureData
) -> Figure:
    """`names` are the stored names of `center` and `spread`."""
    centers, spreads = data["positions"], data["spreads"]

    def reduce_move(selection: list[int]) -> State:
        return {names[0]: get_position(centers, selection[0]), names[1]: get_position(spreads, selection[1])}

    index = find_nearest_index(centers, center, 2 * len(centers) // 5)
    row = find_nearest_index(spreads, spread, len(spreads) // 2)
    return create_score_figure(names[0], SWEEP, data | {"selection": [index, row]}, moved=reduce_move)


def _create_descent_figure(name: str, start: float | None, data: FigureData) -> Figure:
    positions = data["positions"]
    data = data | {"startIndex": find_nearest_index(positions, start, data["defaultIndex"])}
    return create_score_figure(
        name, _DESCENT, data, moved=lambda index: {name: get_position(positions, index)}
    )


def _build_figures(model: DivergencesModel, section: int, _client: JobClient) -> list[Figure]:
    builders = (_build_sweep, _build_ranking, _build_kl_terms, _build_fit, _build_descent, _build_pair_view)
    return build_section(builders, model, section)


def _redact_inputs(model: DivergencesModel, options: SharingOptions) -> State:
    is_shown = options.section is None or options.section >= _USER_DATA_SECTION
    return redact_line_pair(model.source, model.target) if is_shown else {}


DIVERGENCES_PAGE = PageDefinition(
    "divergences", "Divergences", "divergences.py", DivergencesModel, _build_figures, _redact_inputs
)
