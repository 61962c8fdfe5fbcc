import io

import numpy as np
import pandas as pd
from scipy import sparse

import otviz
from otviz.io import writers

RESULT = otviz.transport(
    otviz.from_samples([[2, 0], [0, 0], [1, 0]]), otviz.from_samples([[0, 1], [1, 1], [2, 1]])
)
ROW_NUMBERS = np.array([2, 5, 9]), np.array([7, 0, 3])


def test_csv_pairs_table_rows_and_leaves_a_drawn_point_empty():
    table = pd.read_csv(io.BytesIO(writers.plan_csv(RESULT, ROW_NUMBERS)), dtype=str, keep_default_na=False)
    assert dict(zip(table.source_row, table.target_row, strict=True)) == {"2": "3", "5": "7", "9": ""}


def test_csv_has_no_row_column_for_a_side_that_is_not_a_table():
    header = writers.plan_csv(RESULT, (None, ROW_NUMBERS[1])).splitlines()[0]
    assert header.endswith(b"mass,target_row")


def test_npz_holds_the_row_numbers_and_still_loads_as_a_sparse_matrix():
    data = writers.plan_npz(RESULT, ROW_NUMBERS)
    plan, arrays = sparse.load_npz(io.BytesIO(data)), np.load(io.BytesIO(data))
    pairs = zip(arrays["source_rows"][plan.row], arrays["target_rows"][plan.col], strict=True)
    assert dict(pairs) == {2: 3, 5: 7, 9: 0}
