"""What the rules need to know of writing systems."""

import re

HAN_AND_KANA = r"\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
HANGUL = r"\u1100-\u11ff\uac00-\ud7af"
UNSPACED = rf"{HAN_AND_KANA}\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3000-\u303f\uff00-\uffef"
"""The letters and signs of scripts that put no space between words, for a character class."""

_UNSPACED = re.compile(f"[{UNSPACED}]")


def is_unspaced(character: str) -> bool:
    return bool(_UNSPACED.match(character))
