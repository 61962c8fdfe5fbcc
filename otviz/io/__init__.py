"""Files in and out. One reader serves the pages, the command line and `otviz.read`."""

from otviz.io.comparison import align_options
from otviz.io.files import IMAGE_EXTENSIONS, TABLE_EXTENSIONS, load, load_pasted_text, read, read_all
from otviz.io.grid_file import encode_grid
from otviz.io.images import ImageFile
from otviz.io.limits import MAX_FILE_MB
from otviz.io.reading import AmbiguityError, Options, Reading
from otviz.io.sequence import read_sequence
from otviz.io.tables import TableFile

__all__ = [
    "IMAGE_EXTENSIONS",
    "MAX_FILE_MB",
    "TABLE_EXTENSIONS",
    "AmbiguityError",
    "ImageFile",
    "Options",
    "Reading",
    "TableFile",
    "align_options",
    "encode_grid",
    "load",
    "load_pasted_text",
    "read",
    "read_all",
    "read_sequence",
]
