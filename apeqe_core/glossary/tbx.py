"""TermBase eXchange, in its second version (`martif`) and its third (`tbx`)."""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from apeqe_core.formats.newlines import line_number
from apeqe_core.formats.options import language_tag
from apeqe_core.formats.xml.wellformed import first_fault
from apeqe_core.glossary.entries import (
    Contents,
    GlossaryError,
    Status,
    Term,
    read_flag,
    read_status,
    read_word_class,
    squeezed,
    term_text,
    unknown_statuses,
)

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_STATUS_FIELDS = (
    "administrativestatus",
    "normativeauthorization",
    "usagestatus",
    "termstatus",
    "status",
)


def read_tbx(text: str) -> Contents:
    root = _parsed(text)
    if _name(root) not in ("martif", "tbx"):
        raise GlossaryError(f"is XML, but not TBX: it starts with <{_name(root)[:40]}>")
    entries = []
    unknown: list[str] = []
    for concept in root.iter():
        if _name(concept) in ("termentry", "conceptentry"):
            entries.append(tuple(_terms(concept, unknown)))
    languages = dict.fromkeys(term.language for entry in entries for term in entry)
    main = _language(root)
    ordered = sorted(languages, key=lambda tag: tag.split("-")[0] != (main or "").split("-")[0])
    return Contents(tuple(filter(None, entries)), tuple(ordered), unknown_statuses(unknown))


def _parsed(text: str) -> Element:
    # This also refuses entity declarations. Neither parser loads a DTD.
    if fault := first_fault(text):
        raise GlossaryError(f"line {line_number(text, fault.start)}: {fault.message}")
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise GlossaryError(f"not well-formed XML: {error}") from None


def _terms(concept: Element, unknown: list[str]) -> Iterator[Term]:
    for section in concept:
        language = _language(section)
        if language is None or _name(section) not in ("langset", "langsec"):
            continue
        for group in section:
            if _name(group) not in ("tig", "ntig", "termsec"):
                continue
            fields = _fields(group)
            label = next((fields[name] for name in _STATUS_FIELDS if name in fields), "")
            status = _flagged_status(fields) or read_status(label)
            if status is None:
                unknown.append(label)
            elif text := term_text(fields.get("term", "")):
                yield Term(text, language, status, read_word_class(fields.get("partofspeech", "")))


def _fields(group: Element) -> dict[str, str]:
    """By `<termNote type="status">`, or by `<status>` as the third version may also write."""
    fields: dict[str, str] = {}
    for element in group.iter():
        is_term = _name(element) == "term"
        if is_term or len(element) == 0:
            name = "term" if is_term else squeezed(element.get("type") or _name(element))
            fields.setdefault(name, "".join(element.itertext()).strip())
    return fields


def _flagged_status(fields: dict[str, str]) -> Status | None:
    if read_flag(fields.get("forbidden", "")):
        return Status.FORBIDDEN
    return Status.PREFERRED if read_flag(fields.get("preferred", "")) else None


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _language(element: Element) -> str | None:
    return language_tag(element.get(_XML_LANG) or element.get("lang"))
