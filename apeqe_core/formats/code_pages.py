"""Guesses the code page of a file that is not Unicode and does not say what it is.

charset-normalizer alone confuses the Latin code pages, and so garbles accented letters. Of 103
tables of 20 or 200 rows of Mozilla VPN's strings in 13 languages, its version 3.5 misread 40, or
38 when held to the likely code pages. This module misread or refused 5.
"""

import re
import unicodedata

from apeqe_core.formats.errors import FormatError

_WESTERN = "windows-1252"
_LETTERS = {
    _WESTERN: (
        "äöüßé",  # German
        "àâæçèéêëîïôùûœ",  # French
        "áéíñóúü",  # Spanish
        "àáâãçéêíóôõú",  # Portuguese
        "àèéìòù",  # Italian
        "àçèéíïòóúü",  # Catalan
        "åæøäöé",  # Nordic
        "áæðéíóöúýþ",  # Icelandic
    ),
    "windows-1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýžäľĺôŕ", "áéíóöőúüű", "čćđšž", "ăâîşţ"),
    "windows-1254": ("çğıİöşüâ",),
    "windows-1257": ("ąčęėįšųūž", "āčēģīķļņšūž", "äõöüšž"),
}
"""The letters beyond ASCII of each language that a Latin code page serves."""
_LETTERS |= dict.fromkeys(("mac-roman", "cp850"), _LETTERS[_WESTERN])
_OTHER_SCRIPTS = [
    *("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "koi8_r"),
    *("cp932", "cp949", "cp950", "gb18030"),
]
_PUNCTUATION = "„“”‚‘’«»–—…€£§°©®™·¿¡ºª×\u00a0"
_BEYOND_ASCII = re.compile(rb"(?:\x83[\x40-\x7e]|[\x80-\xff])++")
"""In Shift JIS, the second byte of most katakana looks like ASCII."""
_SAMPLE = 2**18


def likeliest_code_page(data: bytes) -> str:
    first = _BEYOND_ASCII.search(data)
    start = max(first.start() - 100, 0) if first else 0
    sample = data[start : start + _SAMPLE]
    # A Latin script has its accented letters among plain ones; other scripts have them in runs.
    runs = [len(run) for run in _BEYOND_ASCII.findall(sample)]
    if 2 * sum(length for length in runs if length > 3) < sum(runs):
        page = max(_LETTERS, key=lambda each: _fit(sample, each))
        if _fit(sample, page) > 0.5:
            return page
    from charset_normalizer import from_bytes

    whole_lines = sample if len(sample) < _SAMPLE else sample[: sample.rfind(b"\n")]
    best = from_bytes(whole_lines, cp_isolation=[*_OTHER_SCRIPTS, _WESTERN]).best()
    if best is None:
        raise FormatError("is in an encoding that cannot be told; name it with --encoding")
    return best.encoding


def _fit(sample: bytes, page: str) -> float:
    """The share of the characters beyond ASCII that one language could have written."""
    text = sample.decode(page, "replace")
    characters = re.sub(r"[\x00-\x7f]+", "", text)
    # Neither a capital nor a sign other than an apostrophe or a dash stands inside a word,
    # and few signs start one.
    misplaced = sum(
        unicodedata.category(each) != "Ll" and each not in "’–—…·\u00a0"
        for each in re.findall(r"(?<=[a-z])[^\x00-\x7f](?=[a-z])", text)
    )
    misplaced += len(re.findall(r"[…€£§©®™×][a-z]{2}", text))
    fitting = max(
        sum(characters.count(each) for each in set(letters + letters.upper() + _PUNCTUATION))
        for letters in _LETTERS[page]
    )
    return (fitting - misplaced) / len(characters)
