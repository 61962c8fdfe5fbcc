import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import otviz
from otviz.cli.barycenter import barycenter


def test_png_of_a_red_and_a_blue_square_is_a_purple_square_between_them(tmp_path):
    paths = [tmp_path / "red.png", tmp_path / "blue.png"]
    for path, color, left in zip(paths, [(255, 0, 0, 255), (0, 0, 255, 255)], [2, 30], strict=True):
        image = Image.new("RGBA", (48, 48))
        image.paste(color, (left, 16, left + 16, 32))
        image.save(path)
    output = tmp_path / "average.png"
    result = CliRunner().invoke(barycenter, [*map(str, paths), "-o", str(output)])
    assert result.exit_code == 0, result.output
    assert np.asarray(Image.open(output))[24, 24] == pytest.approx([128, 0, 128], abs=12)
    assert otviz.read(output).grid == pytest.approx(otviz.barycenter(otviz.read_all(paths)).grid)
