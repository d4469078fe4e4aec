"""Which words carry meaning, and their stems. Crude, as it must work with no model at hand."""

import re
from functools import lru_cache

_LISTS = {
    "en": """a about after all also an and any are as at be been before but by can could did do
        does each for from had has have he her here his how i if in into is it its may more must my
        no not now of on only onto or other our please shall she should so some such than that the
        their them then there these they this those to was we were what when where which while who
        will with would you your""",
    "de": """aber alle als also am an auch auf aus bei beim bis bitte da damit dann das dass dem den
        denen der deren des dessen die dies diese diesem diesen dieser dieses du durch ein eine
        einem einen einer eines er es für haben hat hier ich ihm ihn ihnen ihr ihre ihrem ihren
        ihrer ihres im in indem ins ist jetzt kann kein keine keinem keinen keiner können man mit
        muss müssen nach nicht noch nun nur ob oder sein seine seinem seinen seiner sich sie sind so
        soll sollen sollte sollten um und unter vom von vor war waren was wenn werden wie wir wird
        wurde wurden zu zum zur über""",
}
FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}
_OF_ANY_LANGUAGE = frozenset().union(*FUNCTION_WORDS.values())
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e[mnrs]?|s)$")
_SHORT = 3


@lru_cache(maxsize=2**15)
def stem(word: str, language: str) -> str:
    """Empty for punctuation, a number or a function word. `word` is in lower case."""
    if not any(map(str.isalpha, word)) or word in FUNCTION_WORDS.get(language, _OF_ANY_LANGUAGE):
        return ""
    if language not in FUNCTION_WORDS and len(word) <= _SHORT and word.isascii():
        return ""
    return _ENDING.sub("", word)
