"""The summary of a command's inputs on standard error."""

from collections.abc import Sequence

from otviz.cli.inputs import Input, print_summaries
from otviz.cli.output import print_message
from otviz.io.totals import describe_totals


def report_inputs(inputs: Sequence[Input], *, normalize: bool = True) -> None:
    """Print how each input was read and, for weighted tables, which totals were normalized."""
    print_summaries(inputs)
    if (
        normalize
        and all(item.reading.layout not in (None, "samples") for item in inputs)
        and (
            totals := describe_totals([item.name for item in inputs], [item.distribution for item in inputs])
        )
    ):
        print_message(totals)
