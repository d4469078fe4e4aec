"""The formats that are read. Of two that recognise a file, the earlier one reads it."""

from apeqe_core.formats.archive.package import PACKAGE
from apeqe_core.formats.office.excel import EXCEL
from apeqe_core.formats.office.word import WORD
from apeqe_core.formats.po.entries import PO
from apeqe_core.formats.table.reader import TABLE
from apeqe_core.formats.xml.qt import QT
from apeqe_core.formats.xml.tmx import TMX
from apeqe_core.formats.xml.xliff1 import XLIFF_1
from apeqe_core.formats.xml.xliff2 import XLIFF_2

FORMATS = (PACKAGE, EXCEL, WORD, XLIFF_2, XLIFF_1, PO, TMX, QT, TABLE)

SUFFIXES = frozenset(suffix for each in FORMATS for suffix in each.suffixes) - {".pot"}
"""Of the files worth opening in a folder."""
