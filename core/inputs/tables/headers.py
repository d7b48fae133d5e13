"""Find a table's header among its first rows, without mistaking a row of data for it."""

from collections.abc import Sequence

from .columns import Columns, fold

SEARCHED_ROWS = 30


def find_header(
    rows: Sequence[Sequence[str]], layouts: Sequence[Columns]
) -> tuple[int, Columns] | None:
    """Return the position of the first row that is the header of a layout, and that layout."""
    rows_with_text = [(at, row) for at, row in enumerate(rows) if filled(row)]
    for n, (at, row) in enumerate(rows_with_text):
        above = rows_with_text[n - 1][1] if n else []
        below = [other for _, other in rows_with_text[n + 1 :]]
        for layout in layouts:
            if layout.is_header(row) and not _is_data(row, above, below, layout):
                return at, layout
    return None


def filled(row: Sequence[str]) -> int:
    """Count the cells that are not blank."""
    return sum(bool(cell.strip()) for cell in row)


def _is_data(
    row: Sequence[str], above: Sequence[str], below: Sequence[Sequence[str]], layout: Columns
) -> bool:
    """Whether a row only happens to hold the headings, as in: de, en, Ein Satz, A sentence."""
    if layout.numbered:
        # The user's numbers are positions, unless the first row is itself a row of such numbers.
        are_positions = all(0 <= at < len(row) for at in layout.numbered.values())
        is_numbers = not above and all(fold(cell).isdecimal() for cell in row if cell.strip())
        return are_positions and not is_numbers
    if any(layout.chosen.get(role) for role in layout.required):
        return False
    folded, places = list(map(fold, row)), layout.required_places(row)
    others = [other for other in below if list(map(fold, other)) != folded]
    repeats = sum(layout.required_places(other) == places for other in others)
    if repeats > max(1, len(others) / 2):
        return True
    has_values = any(cell.strip().isdecimal() or len(cell.split()) > 3 for cell in row)
    return filled(above) >= filled(row) and (repeats > 0 or has_values)
