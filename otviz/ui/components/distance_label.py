"""The label under the player, as HTML: a distance with its name, unit and status."""

from html import escape

_EXACT_BADGE = "<mark>exact</mark>"
# A new tab leaves the page's work and a running talk as they are.
_LINKED_EXACT_BADGE = (
    f'<a href="duality#exact" target="_blank" title="Why is it exact?" style="color: inherit">{_EXACT_BADGE}'
    "</a>"
)


def format_number(value: float) -> str:
    """Six significant digits, and never an exponent for merely large values."""
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:,.6g}"


def format_exact_label(distance: float, p: float, unit: str, detail: str) -> str:
    return _format_label("exact", f"{_format_equation(p, '=', distance, unit)}{_LINKED_EXACT_BADGE}", detail)


def remove_badge_link(html: str) -> str:
    """`html` for a file that is opened without the app."""
    return html.replace(_LINKED_EXACT_BADGE, _EXACT_BADGE)


def format_bound_label(lower_bound: float, p: float, unit: str, fraction: float) -> str:
    progress_bar = f'<progress value="{fraction:.2f}" aria-label="Solving"></progress>'
    main_html = f"{_format_equation(p, '≥', lower_bound, unit)}<mark>lower bound</mark>{progress_bar}"
    return _format_label("bound", main_html, "Finding the exact plan…")


def format_queued_label(queue_position: int) -> str:
    others = "1 large problem is" if queue_position == 1 else f"{queue_position} large problems are"
    return _format_label("queued", "<mark>in the queue</mark>", f"{others} ahead of this one.")


def format_message_label(text: str) -> str:
    return _format_label("message", "", text)


def _format_equation(p: float, relation: str, value: float, unit: str) -> str:
    return (
        f'<span class="equation"><i>W</i><sub>{p:g}</sub> {relation} '
        f"<output>{format_number(value)}</output> {escape(unit)}</span>"
    )


def _format_label(status: str, main_html: str, detail: str) -> str:
    return (
        f'<div class="otviz-readout {status}">{main_html}<span class="detail">{escape(detail)}</span></div>'
    )
