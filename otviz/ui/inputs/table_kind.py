"""What the kinds of input that are read from tables have in common."""

from collections.abc import Sequence

from otviz.ui.inputs import D, Input, LoadedInput
from otviz.ui.inputs.files import create_wrong_page_error, may_hold_table, open_upload, read_upload
from otviz.ui.inputs.schema import Upload


class TableKind:
    """The base class of `LineInput` and `CloudInput`. `InputKind` documents its methods."""

    def may_read(self, upload: Upload) -> bool:
        return may_hold_table(open_upload(upload))

    def align_values(self, values: Sequence[Input]) -> list[Input]:
        return list(values)

    def _read_table(self, upload: Upload, expected: type[D]) -> LoadedInput[D]:
        if not self.may_read(upload):
            raise create_wrong_page_error(open_upload(upload).name, "grid", expected.kind)
        return read_upload(upload, expected)
