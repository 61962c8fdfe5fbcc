import xml.etree.ElementTree as ET

import numpy as np
import pytest

import otviz
from otviz.core.path_length import measure_path_steps
from otviz.render import line_charts
from otviz.render.date_axes import apply_date_axes
from otviz.render.svg.charts import render_chart_svg

SOURCE, TARGET = otviz.from_histogram([3, 5, 2, 1, 3]), otviz.from_histogram([2, 3, 4, 5, 0])


def parse_chart(figure, *labels):
    return ET.fromstring(render_chart_svg(figure, *labels))


def get_texts(document):
    return {element.text: element for element in document.iterfind(".//{*}text")}


def test_shaded_area_between_cdfs_is_w1_in_the_units_of_the_tick_labels():
    shifted = otviz.from_histogram(SOURCE.weights, SOURCE.points + 0.75)
    document = parse_chart(line_charts.create_cdf_chart(SOURCE, shifted))
    texts = get_texts(document)
    x_unit = float(texts["1"].get("x")) - float(texts["0"].get("x"))
    y_unit = float(texts["0%"].get("y")) - float(texts["100%"].get("y"))
    (shading,) = (line for line in document.iterfind(".//{*}polyline") if line.get("fill") != "none")
    x, y = np.array([point.split(",") for point in shading.get("points").split()], float).T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 / (x_unit * y_unit) == pytest.approx(0.75, rel=1e-3)
    assert {"Source", "Target", "x", "mass up to x"} <= texts.keys()


def test_plan_chart_has_one_cell_for_each_plan_entry():
    result = otviz.transport(SOURCE, TARGET)
    document = parse_chart(line_charts.create_plan_chart(SOURCE, TARGET, result))
    _background, *cells = document.find("{*}g/{*}g")
    assert len(cells) == result.plan.nnz


def test_title_and_caption_stay_text():
    texts = get_texts(parse_chart(line_charts.create_map_chart(SOURCE, TARGET), "<script>&\0", "W₁ < 2"))
    assert {"<script>& ", "W₁ < 2"} <= texts.keys()


def test_date_axis_has_calendar_ticks():
    year_2020 = otviz.from_samples([18262, 18627])
    figure = apply_date_axes(line_charts.create_cdf_chart(year_2020, year_2020), "x")
    assert "2020-07" in get_texts(parse_chart(figure))


@pytest.mark.parametrize("values", [[0], [1.7e9, 1.7e9 + 3], [1e-9, 2e-9]])
def test_every_chart_has_finite_coordinates_for_degenerate_ranges(values):
    line = otviz.from_samples(values)
    for figure in (
        line_charts.create_plan_chart(line, line, otviz.transport(line, line)),
        line_charts.create_cdf_chart(line, line),
        line_charts.create_quantile_chart(line, line),
        line_charts.create_map_chart(line, line),
        line_charts.create_speed_chart(measure_path_steps(line, line, 4)),
    ):
        text = render_chart_svg(figure)
        assert "nan" not in text
        assert "inf" not in text
