"""CSV as spreadsheets save it: any of four separators, and perhaps a title or empty rows above the header."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice

from writealike.read.fields import plain_name
from writealike.read.files import MAX_FILE_BYTES
from writealike.read.post import UnreadableError

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20


def table_records(text: str, is_header: Callable[[list[str]], bool]) -> Iterator[dict[str, str]]:
    """The rows below the header. `is_header` is asked about a row's cells, each as a `plain_name`.

    If it takes none, the widest row near the top is the header, so that an error can list its names.
    """
    csv.field_size_limit(MAX_FILE_BYTES)  # The default is shorter than a long article.
    top = text[: 1 << 18]
    candidates = [
        (is_header([plain_name(cell[:100]) for cell in row]), -number, sum(map(bool, row)), separator)
        for separator in _SEPARATORS
        for number, row in enumerate(islice(_reader(top, separator), _ROWS_ABOVE_HEADER))
    ]
    if not candidates:
        return
    found = [each for each in candidates if each[0]]
    _, number, _, separator = max(found or candidates, key=lambda each: (min(each[2], 2), each[1], each[2]))

    rows = islice(_reader(text, separator, strict=separator != "\t"), -number, None)
    row_number = 1 - number
    try:
        header = [cell.strip() for cell in next(rows)]
        for row in rows:
            row_number += 1
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                raise UnreadableError(
                    f"row {row_number} has more cells than the header; "
                    f"put text that holds {separator!r} in double quotes"
                )
            if any(cells) and cells != header:
                yield dict(zip(header, row, strict=False))
    except csv.Error as error:
        raise UnreadableError(
            f"the quotes in row {row_number + 1} do not pair up; write a quote inside a cell as two"
        ) from error


def _reader(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
