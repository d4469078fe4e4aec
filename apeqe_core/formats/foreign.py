"""Kinds of files that translators are given, and that no reader here understands."""

from collections.abc import Mapping

_KINDS = {
    "a word processor's document": "doc docx docm odt rtf pages",
    "a spreadsheet": "xls xlsx xlsm xlsb ods numbers",
    "a presentation": "ppt pptx odp",
    "a layout file": "pdf idml indd icml mif",
    "a package": "sdlppx sdlrpx wsxz mqxlz mqout mqback xlz glp tipp zip",
    "a CAT tool's own file": "ttx txml itd sdltm",
    "a subtitle file": "srt vtt sbv ass ssa sub stl ttml dfxp",
    "a JSON file": "json jsonc json5 jsonl arb xcstrings resjson",
    "a YAML file": "yaml yml",
    "a resource file": "strings stringsdict resx resw properties ftl ini rc",
    "a markup file": "xml html htm xhtml dita ditamap",
}
UNREAD_SUFFIXES: Mapping[str, str] = {
    f".{suffix}": kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()
}
"""What each is, in words. A report on a folder names such files, as they may belong to the job."""
