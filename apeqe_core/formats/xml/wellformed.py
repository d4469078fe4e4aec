"""Asks expat whether text is well-formed XML. No entity is expanded, and nothing is loaded."""

import re
from xml.parsers import expat

from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.units import Problem

CONTROL_REFERENCE = re.compile(
    r"&#(?:x0{0,8}(?i:[0-8bcef]|1[0-9a-f]|fff[ef])|0{0,8}(?:[0-8]|1[124-9]|2[0-9]|3[01]|6553[45]));"
)
"""XML 1.0 forbids these, but Trados writes and reads them, as for Word's non-breaking hyphen."""
_EXPLANATIONS = {
    expat.errors.XML_ERROR_INVALID_TOKEN: "an unfinished tag, a bare & or <, or a control code",
    expat.errors.XML_ERROR_TAG_MISMATCH: "a closing tag does not match the tag that is open",
    expat.errors.XML_ERROR_NO_ELEMENTS: "it breaks off before all its tags are closed",
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: "it breaks off inside a tag or a comment",
    expat.errors.XML_ERROR_MISPLACED_XML_PI: "something stands before the <?xml declaration",
}


def first_fault(text: str) -> Problem | None:
    tolerated = CONTROL_REFERENCE.sub(lambda found: f"&#{9:0{len(found[0]) - 3}};", text)
    data = tolerated.encode("utf-8", "surrogatepass")
    parser = expat.ParserCreate("utf-8")
    parser.EntityDeclHandler = _refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        offset = len(data[: max(parser.ErrorByteIndex, 0)].decode("utf-8", "replace"))
        offset = max(min(offset, len(text) - 1), 0)
        cause = expat.ErrorString(error.code) or ""
        message = f"not well-formed XML: {_EXPLANATIONS.get(cause, cause)}"
        return Problem(offset, min(offset + 1, len(text)), message)
    return None


def _refuse_entity(*_: object) -> None:
    raise FormatError("declares XML entities, which are refused as unsafe")
