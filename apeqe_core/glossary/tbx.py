"""TermBase eXchange, in its second version (`martif`) and its third (`tbx`)."""

import re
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
    read_word_class,
    squeezed,
    term_text,
)
from apeqe_core.glossary.statuses import (
    implied_status,
    is_restricted,
    read_flag,
    term_status,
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
_MAY_RESTRICT = re.compile("status|usage|flags|authorization|^termtype$|^note$")
"""Fields whose words may be a status, unlike a definition's."""
_PARTS = ("langset", "langsec", "tig", "ntig", "termsec")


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
    """What restricts a concept or a language restricts each of its terms."""
    of_concept = list(filter(is_restricted, _implied(concept)))
    for section in concept:
        language = _language(section)
        if language is None or _name(section) not in ("langset", "langsec"):
            continue
        inherited = [*of_concept, *filter(is_restricted, _implied(section))]
        for group in section:
            if _name(group) not in ("tig", "ntig", "termsec"):
                continue
            fields = dict(reversed(list(_fields(group))))
            label = next((fields[name] for name in _STATUS_FIELDS if name in fields), "")
            status = term_status(label, [*inherited, *_implied(group)], unknown)
            if status and (text := term_text(fields.get("term", ""))):
                yield Term(text, language, status, read_word_class(fields.get("partofspeech", "")))


def _implied(part: Element) -> Iterator[Status | None]:
    for name, value in _fields(part):
        if _MAY_RESTRICT.search(name) or read_flag(value) is not None:
            yield implied_status(name, value)


def _fields(part: Element) -> Iterator[tuple[str, str]]:
    """As `<termNote type="status">`, as the third version's `<status>`, or as attributes."""
    waiting = [part]
    while waiting:
        element = waiting.pop()
        for name, value in element.attrib.items():
            yield squeezed(name.rpartition("}")[2]), value
        if _name(element) == "term":
            yield "term", "".join(element.itertext()).strip()
        elif len(element) == 0:
            yield squeezed(element.get("type") or _name(element)), (element.text or "").strip()
        else:
            waiting += (child for child in reversed(element) if _name(child) not in _PARTS)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _language(element: Element) -> str | None:
    return language_tag(element.get(_XML_LANG) or element.get("lang"))
