"""The formats that are read. Of two that recognise a file, the earlier one reads it."""

from apeqe_core.formats.archive.package import PACKAGE
from apeqe_core.formats.keyed.android import ANDROID
from apeqe_core.formats.keyed.apple import STRINGS, STRINGSDICT
from apeqe_core.formats.keyed.fluent import FLUENT
from apeqe_core.formats.keyed.json_files import ARB, JSON
from apeqe_core.formats.keyed.properties import PROPERTIES
from apeqe_core.formats.keyed.resx import RESX
from apeqe_core.formats.keyed.xcstrings import XCSTRINGS
from apeqe_core.formats.keyed.yaml_files import YAML
from apeqe_core.formats.office.excel import EXCEL
from apeqe_core.formats.office.word import WORD
from apeqe_core.formats.paired import PairedFormat
from apeqe_core.formats.po.entries import PO
from apeqe_core.formats.subtitles.reader import SUBTITLES
from apeqe_core.formats.table.reader import TABLE
from apeqe_core.formats.units import TextFile
from apeqe_core.formats.xml.qt import QT
from apeqe_core.formats.xml.tmx import TMX
from apeqe_core.formats.xml.xliff1 import XLIFF_1
from apeqe_core.formats.xml.xliff2 import XLIFF_2

FORMATS = (PACKAGE, EXCEL, WORD, XCSTRINGS, XLIFF_2, XLIFF_1, PO, TMX, QT, TABLE)

SUFFIXES = frozenset(suffix for each in FORMATS for suffix in each.suffixes) - {".pot"}
"""Of the files worth opening in a folder."""

_PAIRED = (JSON, ARB, ANDROID, STRINGS, STRINGSDICT, PROPERTIES, YAML, FLUENT, RESX, SUBTITLES)
PAIRED_FORMATS = {suffix: each for each in _PAIRED for suffix in each.suffixes}
"""By suffix. In a folder, such a file is worth opening if it has a source."""


def paired_format(file: TextFile) -> PairedFormat | None:
    found = PAIRED_FORMATS.get(file.suffix)
    return found if found and found.has_content(file.text) else None
