"""Edits a page's list of entries: selection, weights, adding, removing and undo."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from otviz import InputError
from otviz.ui.features.barycenter.entries import (
    MAX_INPUT_COUNT,
    MIN_INPUT_COUNT,
    Entry,
    find_entry_index,
    get_row_filter,
)
from otviz.ui.features.barycenter.table_groups import copy_group_options, have_same_file
from otviz.ui.features.barycenter.weights import replace_weights
from otviz.ui.inputs import Input
from otviz.ui.inputs.selection import group_rows, list_sibling_inputs
from otviz.ui.state.store import PageState, compute_digest

_EditorData = dict[int, dict[str, Any]]
"""The `transient` dict of each entry's editor, by id."""


@dataclass(frozen=True)
class _UndoRecord:
    """The state before entries were added or removed."""

    entries: list[Entry]
    editor_data: _EditorData
    selected_id: int
    inputs_digest: str
    """The digest of the inputs after the change. The record is valid only while it matches."""
    notice: str


class WeightedInputs(PageState):
    """The list `state[name]`, as a page state that holds each input under its id."""

    def __init__(self, state: PageState, name: str) -> None:
        super().__init__(state.page, state.defaults)
        self._state, self._name = state, name

    def __getitem__(self, name: str) -> Input:
        value: Input = next((entry["input"] for entry in self.entries if str(entry["id"]) == name), {})
        return value

    def __setitem__(self, name: str, value: Input) -> None:
        """Set the input whose id is `name`. New read options also apply to the other groups of its table."""
        edited = next((entry for entry in self.entries if str(entry["id"]) == name), None)
        if edited is None:
            return
        replacement = edited | {"input": value}
        if not have_same_file(edited, replacement):
            replacement.pop("group_by", None)
        self._state[self._name] = [
            replacement if entry is edited else copy_group_options(entry, edited, replacement)
            for entry in self.entries
        ]

    def get_editor_state(self, entry: Entry) -> PageState:
        """Return the state for the picker of `entry`. A later entry with this id gets a new undo history."""
        return _EditorState(self._state, self._name, self._editor_data.setdefault(entry["id"], {}))

    def format_key(self, name: str) -> str:
        return self._state.format_key(f"{self._name}-{name}")

    @property
    def entries(self) -> list[Entry]:
        entries: list[Entry] = self._state[self._name]
        return entries

    @property
    def selected(self) -> Entry:
        return self.entries[find_entry_index(self.entries, self._state["selected"])]

    def select_entry(self, index: int) -> None:
        self._state["selected"] = self.entries[min(index, len(self.entries) - 1)]["id"]

    def set_weights(self, weights: Sequence[float]) -> None:
        if len(weights) == len(self.entries):
            self._state[self._name] = replace_weights(self.entries, weights)
            self.set_paused_weights(None)

    def set_paused_weights(self, weights: list[float] | None) -> None:
        paused = self._state["paused"] | {self._name: weights}
        self._state["paused"] = {name: value for name, value in paused.items() if value}

    def add_input(self, value: Input) -> None:
        self._extend_entries(self.entries, [{"input": value}])

    def add_user_inputs(self, values: Sequence[Input]) -> None:
        """Add the user's inputs, which replace unedited presets."""
        self._extend_entries(self.entries, [{"input": value} for value in values], drops_presets=True)

    def list_siblings(self) -> list[Input]:
        """Return the other groups or columns of the selected table that are not inputs yet."""
        uploads = [entry["input"].get("upload") for entry in self.entries]
        return [
            value for value in list_sibling_inputs(self.selected["input"]) if value["upload"] not in uploads
        ]

    def add_siblings(self, values: Sequence[Input]) -> None:
        """`values` come from `list_siblings`, which varies the last condition of the row filter."""
        selected = self.selected
        columns = list(get_row_filter(selected))
        marker = {"group_by": columns[-1]} if columns else {}
        kept = [entry | marker if entry is selected else entry for entry in self.entries]
        self._extend_entries(kept, [{"input": value} | marker for value in values], drops_presets=True)

    def remove_selected(self) -> None:
        if len(self.entries) > MIN_INPUT_COUNT:
            index = self.entries.index(self.selected)
            self._replace_entries(self.entries[:index] + self.entries[index + 1 :])
            self.select_entry(index)

    def split_by_column(self, column: str) -> None:
        """Add an input for each value of `column` among the filtered rows of the selected table.

        They replace that table, all earlier groups and the unedited presets.
        """
        selected = self.selected
        upload = selected["input"]["upload"]
        conditions = get_row_filter(selected).items()
        row_filter = {
            name: value for name, value in conditions if name not in (column, selected.get("group_by"))
        }
        groups = group_rows(upload, column, row_filter)
        if len(groups) < MIN_INPUT_COUNT:
            raise InputError(
                f"The chosen rows have fewer than {MIN_INPUT_COUNT} groups in {column!r}. "
                "Pick another column."
            )
        others = [entry for entry in self.entries if not have_same_file(entry, selected)]
        replaced_files = dict.fromkeys(
            entry["input"]["upload"]["name"] for entry in others if get_row_filter(entry)
        )
        self._extend_entries(
            [entry for entry in others if not get_row_filter(entry)],
            [{"input": group, "group_by": column} for group in groups],
            drops_presets=True,
            notice=f"These replace the groups of {', '.join(replaced_files)}." if replaced_files else "",
        )

    @property
    def can_undo(self) -> bool:
        """False after the next edit, because undoing would discard that edit."""
        return self._get_undo_record() is not None

    def get_undo_notice(self) -> str:
        """Return a sentence about the user's inputs that the last change replaced, if it can be undone."""
        record = self._get_undo_record()
        return record.notice if record else ""

    def undo(self) -> None:
        if record := self._get_undo_record():
            del self.transient[self.format_key("undo")]
            self._set_entries(record.entries, record.editor_data)
            self._state["selected"] = record.selected_id

    @property
    def _editor_data(self) -> _EditorData:
        editor_data: _EditorData = self._state.transient.setdefault(self.format_key("editors"), {})
        return editor_data

    def _get_undo_record(self) -> _UndoRecord | None:
        record: _UndoRecord | None = self.transient.get(self.format_key("undo"))
        return record if record and record.inputs_digest == _compute_inputs_digest(self.entries) else None

    def _extend_entries(
        self, kept: list[Entry], added: Sequence[Entry], *, drops_presets: bool = False, notice: str = ""
    ) -> None:
        """Each of `added` gets an unused id and the mean weight of `kept`."""
        if drops_presets:
            presets = [entry for entry in kept if entry["input"].keys() <= {"preset"}]
            needed_count = max(0, MIN_INPUT_COUNT - len(added) - len(kept) + len(presets))
            kept = [entry for entry in kept if entry not in presets[needed_count:]]
        count = len(kept) + len(added)
        if not MIN_INPUT_COUNT <= count <= MAX_INPUT_COUNT:
            raise InputError(f"That would make {count:,} inputs. Use {MIN_INPUT_COUNT} to {MAX_INPUT_COUNT}.")
        used_ids = {entry["id"] for entry in kept}
        free_ids = (entry_id for entry_id in range(1, count + 1) if entry_id not in used_ids)
        weight = float(f"{fmean([entry['weight'] for entry in kept] or [1]):.6g}") or 1
        added = [
            {"id": entry_id, **entry, "weight": weight}
            for entry, entry_id in zip(added, free_ids, strict=False)
        ]
        self._replace_entries(kept, added, notice)
        self._state["selected"] = added[0]["id"]

    def _replace_entries(self, kept: list[Entry], added: Sequence[Entry] = (), notice: str = "") -> None:
        entries = sorted([*kept, *added], key=lambda entry: entry["id"])
        if not any(entry["weight"] for entry in entries):
            entries = [entry | {"weight": 1} for entry in entries]
        editor_data = self._editor_data
        self.transient[self.format_key("undo")] = _UndoRecord(
            self.entries, editor_data, self.selected["id"], _compute_inputs_digest(entries), notice
        )
        self._set_entries(entries, {entry["id"]: editor_data.get(entry["id"], {}) for entry in kept})

    def _set_entries(self, entries: list[Entry], editor_data: _EditorData) -> None:
        self._state[self._name] = entries
        self.transient[self.format_key("editors")] = editor_data
        self.set_paused_weights(None)


class _EditorState(WeightedInputs):
    """`WeightedInputs` whose `transient` belongs to one entry."""

    def __init__(self, state: PageState, name: str, transient: dict[str, Any]) -> None:
        super().__init__(state, name)
        self._transient = transient

    @property
    def transient(self) -> dict[str, Any]:
        return self._transient


def _compute_inputs_digest(entries: Sequence[Entry]) -> str:
    return compute_digest([entry["input"] for entry in entries])
