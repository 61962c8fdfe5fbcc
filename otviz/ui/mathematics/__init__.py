"""The formulas of each page, as `PAGE_NAME.md`, for the page itself and for exported decks."""

from pathlib import Path


def read_mathematics(page_name: str) -> str:
    """The Markdown and LaTeX of the page `page_name`, or "" if it has none."""
    path = Path(__file__).with_name(f"{page_name}.md")
    return path.read_text(encoding="utf-8") if path.exists() else ""
