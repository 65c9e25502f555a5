"""Tables of posts, read as people save them and written back with their verdicts."""

from tonedown.files.columns import find_column
from tonedown.files.reader import open_table
from tonedown.files.table import FileError, Format, Row, RowError, Table, as_text

__all__ = [
    "FileError",
    "Format",
    "Row",
    "RowError",
    "Table",
    "as_text",
    "find_column",
    "open_table",
]
