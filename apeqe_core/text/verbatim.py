"""Text that is copied, not translated: addresses, paths, link targets and code."""

import re
from collections.abc import Iterator

from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.protected import Protected, Role

WINDOWS_FOLDER = r"[A-Za-z]:\\(?:[\w.-]++(?:\ [\w().-]++){0,2}\\(?!n\b|n[A-Z]))*"
"""Its names may have spaces, as `Program Files` does."""
_ADDRESS_CHARACTER = r"""[^\s<>"`«»‹›„“”‘’،؛؟।\u3000-\u303f\uff00-\uffef\ufffc]"""
_VERBATIM = re.compile(
    rf"""
    (?P<link>
        (?<=\])\((?:[^()\n]|\([^()\n]{{0,200}}\)){{1,500}}+\)       # [text](target)
      | (?<=\[\[)[^\[\]|\n]{{1,200}}+(?=\|)                         # [[target|text]]
    )
  | (?P<open_ended>
        (?<![A-Za-z])(?:[A-Za-z]{{2,12}}://|mailto:|www\.|{WINDOWS_FOLDER})
        {_ADDRESS_CHARACTER}+
    )
  | (?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+
  | (?P<ticks>``?)[^`'\n]{{1,200}}(?P=ticks)
    """,
    re.VERBOSE,
)
_ENDINGS = (
    "com|org|net|edu|gov|info|io|dev|app|eu|de|fr|uk|"
    "txt|pdf|docx?|xlsx?|pptx?|csv|json|xml|html?|css|js|php|py|ya?ml|toml|ini|conf|cfg|log|md|"
    "zip|gz|exe|dll|sh|png|jpe?g|gif|svg"
)
"""Of hosts and files. Any other needs a path after it, or `Ende.Anfang` would be an address."""
_CODE = re.compile(
    rf"""
    (?<![^\s(\["'«‹„“‚‘>\xa0\u202f\u3000-\u9fff\uff00-\uffef\ufffc])(?:
        (?:
            (?:[\w-]++\.)+(?:[a-z]{{2,12}}(?::\d+)?(?=/\w)|(?:{_ENDINGS})\b)    # example.org, a.txt
          | (?:~|\.\.?|/[\w.-]++)(?=/\w)                                        # ~/bin, /usr/bin
        )(?:/[\w./?=&\#~+-]*+)?
      | (?:[:@]|--)[A-Za-z_]\w++(?:-[a-z]\w*+)*+                # :name, @name, --flag
      | [A-Za-z_][\w.]*+\(\)                                    # open()
    )(?![\xc0-\u024f])
    """,
    re.VERBOSE | re.ASCII,
)
_OPENERS = {")": "(", "]": "[", "}": "{"}


def find_verbatim(text: str, within: Span) -> Iterator[Protected]:
    """What is plain to see, and may hold placeholders."""
    if text.endswith("<code>", 0, within.start) and text.startswith("</code>", within.end):
        yield Protected(within.start, within.end, Role.VERBATIM, OBJECT)
        return
    for match in _VERBATIM.finditer(text, within.start, within.end):
        written = _without_punctuation(match[0]) if match["open_ended"] else match[0]
        reads_as = "" if match["link"] else OBJECT
        yield Protected(match.start(), match.start() + len(written), Role.VERBATIM, reads_as)


def find_code(text: str, within: Span) -> Iterator[Protected]:
    """What a placeholder may hold, as `{{ page.html }}` does, so it is looked for after those."""
    for match in _CODE.finditer(text, within.start, within.end):
        end = match.start() + len(_without_punctuation(match[0]))
        yield Protected(match.start(), end, Role.VERBATIM, OBJECT)


def _without_punctuation(address: str) -> str:
    """Leaves the sentence its full stop, and a bracket that the address did not open."""
    while True:
        address = address.rstrip(".,;:!?'…")
        last = address[-1]
        if last not in _OPENERS or address.count(last) <= address.count(_OPENERS[last]):
            return address
        address = address[:-1]
