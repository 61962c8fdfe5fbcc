"""Whether lines of text are whole bin labels, although they contain spaces or commas."""

import re
from collections.abc import Sequence

from otviz.io.tabular import bins


def contain_spaced_bins(lines: Sequence[str]) -> bool:
    """Whether `lines` are labels such as "10 to 19", and not rows such as "0 -1", "1 s2" or "1 ann 2".

    `bins.are_bins` accepts both, since it assumes that each text is one cell.
    """
    lines = [line for line in dict.fromkeys(lines) if re.search(r"\d", line)]
    if not bins.are_bins(lines):
        return False
    is_rectangular = len({len(line.split()) for line in lines}) == 1
    connectors = [text for text in map(bins.find_connector, lines) if text is not None]
    if not connectors:
        return not is_rectangular or any(map(bins.is_unambiguous_label, lines))
    if 2 * connectors.count("") >= len(connectors):
        last_words = {line.split()[-1] for line in lines}
        return len(lines) > 2 and len(last_words) == 1 and last_words.pop().isalpha()  # "10 -19 years"
    if is_rectangular and all(any(map(str.isalpha, text)) for text in connectors):
        # A column of words varies, or lies between numbers in any order.
        return len(set(connectors)) == 1 and bins.count_labels(lines) == len(lines)
    return True


def contain_decimal_comma_bins(lines: Sequence[str]) -> bool:
    """Whether `lines` are labels such as "0,5-1,0", and not rows such as "0-9,12"."""
    with_commas = [line for line in lines if "," in line]
    return (
        any(line.count(",") == 2 for line in with_commas)
        and all(bins.parse_label(line, ",") and not re.search(r"\D,|,\D", line) for line in with_commas)
        and contain_spaced_bins(lines)
    )
