"""How to write in a deck. The scene that is being written appears above this help."""

import streamlit as st

from otviz.ui.features.text.definition import TEXT_PAGE

TEXT_PAGE.open_state()
st.container(key="writing-help").markdown(
    r"""
#### Writing in a deck

In **Deck**, press **Add text** for a scene of text alone. Every title, caption and note takes these:

| type | for |
|---|---|
| `**bold**`, `*italic*`, `[a link](https://…)` | **bold**, *italic*, a link |
| `- ` or `1. ` at the start of a line | a list |
| `$W_2^2$` | $W_2^2$ |
| `$$ … $$` | a formula on a line of its own |
| `\$`, `\*`, `\_` | the sign itself |
"""
)
