"""The options that say how the cells of a table are parsed."""

import csv

import streamlit as st

from otviz.io import TableFile
from otviz.io.reading import FIXED_ANSWERS, OPTION_CHOICES
from otviz.ui.inputs.uploads.widgets import OptionValues, SetOptions, create_option_setter, show_selectbox
from otviz.ui.state import bindings

_ENCODINGS = {
    "Unicode (UTF-8)": "utf-8",
    "Unicode (UTF-16)": "utf-16",
    "Western (cp1252)": "cp1252",
    "Central European (cp1250)": "cp1250",
    "Cyrillic (cp1251)": "cp1251",
    "Greek (cp1253)": "cp1253",
    "Turkish (cp1254)": "cp1254",
    "Hebrew (cp1255)": "cp1255",
    "Arabic (cp1256)": "cp1256",
    "Baltic (cp1257)": "cp1257",
    "Thai (cp874)": "cp874",
    "Simplified Chinese (GBK)": "gb18030",
    "Traditional Chinese (Big5)": "big5",
    "Japanese (Shift JIS)": "cp932",
    "Korean (cp949)": "cp949",
    "Western, Mac (Mac Roman)": "mac-roman",
}
_SELECTBOXES: dict[str, tuple[str, dict[str, object]]] = {
    "header": ("Headings", {"In the first row": True, "None": False}),
    "totals": ("Totals", {"Leave them out": "skip", "They are data": "keep"}),
    "decimal": ("Numbers", FIXED_ANSWERS["decimal"]),
    "dates": ("Dates", FIXED_ANSWERS["dates"] | {"Serial numbers: 45292": "serial"}),
    "separator": ("Separator", {name.capitalize(): name for name in OPTION_CHOICES["separator"]}),
    "encoding": ("Text encoding", dict(_ENCODINGS)),
}
_STRUCTURE_OPTIONS = ("sheet", "encoding", "separator", "header", "header_row")
"""These decide the names of the columns, so changing one resets the choice of columns."""
_NO_CODES = "none"


def show_parsing_options(key: str, options: OptionValues, set_options: SetOptions, file: TableFile) -> None:
    structure = {name: options.get(name) for name in _STRUCTURE_OPTIONS}
    with st.expander("If it was misread", type="compact"), st.container(key=f"parsing-options-{key}"):
        for name, (label, answers) in _SELECTBOXES.items():
            if file.sheets and name in ("separator", "encoding"):
                continue
            value, choices = options.get(name), {"Automatic": None} | answers
            if value not in choices.values():
                choices[str(value)] = value
            retained = structure if name in _STRUCTURE_OPTIONS else options
            show_selectbox(
                f"{key}-{name}", label, choices, value, create_option_setter(retained, set_options, name)
            )

        header_row = bindings.bind_value(
            f"{key}-header-row",
            options.get("header_row"),
            create_option_setter(structure, set_options, "header_row"),
        )
        st.number_input("Row of the headings", 0, None, None, placeholder="Automatic", **header_row)

        def set_missing(text: str) -> None:
            codes = next(csv.reader([text.strip()], skipinitialspace=True))
            set_options(options | {"missing": [] if codes == [_NO_CODES] else codes or None})

        missing = bindings.bind_value(f"{key}-missing", _format_codes(options.get("missing")), set_missing)
        st.text_input("Missing-value codes", placeholder=f"-999, -99.99 or {_NO_CODES}", **missing)
        first_year = bindings.bind_value(
            f"{key}-first-year",
            options.get("first_year"),
            create_option_setter(options, set_options, "first_year"),
        )
        st.number_input("Two-digit years start at", 1, 9900, None, placeholder="Automatic", **first_year)


def _format_codes(codes: object) -> str:
    if codes is None:
        return ""
    items = map(str, codes if isinstance(codes, list | tuple) else [codes])
    return ", ".join(f'"{item}"' if "," in item else item for item in items) or _NO_CODES
