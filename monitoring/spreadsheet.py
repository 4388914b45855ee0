"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_rows(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The file's text, piece by piece. No text in it can be taken for a formula."""
    yield "\ufeff"  # Without this mark, Excel garbles accents.
    for row in rows:
        line = io.StringIO()
        # Quoted throughout, since some spreadsheets split at semicolons or tabs instead.
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(_inert, row))
        yield line.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_SIGNS):
        return f"'{cell}"
    return cell
