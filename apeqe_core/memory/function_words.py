"""Articles, prepositions, conjunctions and pronouns, none of which is a lesson by itself.

Unlike `vocabulary`, this has no part in what is counted, so it can grow with no new schema.
"""

import re
import unicodedata

from apeqe_core.languages import base_language
from apeqe_core.memory.vocabulary import FUNCTION_WORDS

_GENDERED = {
    "ca": "el/la els/les un/una uns/unes aquest/aquesta aquests/aquestes",
    "es": """el/la los/las un/una unos/unas este/esta estos/estas ese/esa esos/esas otro/otra
        ningún/ninguna algún/alguna nuestro/nuestra""",
    "fr": "le/la un/une ce/cette mon/ma ton/ta son/sa aucun/aucune quel/quelle",
    "it": """il/la i/le un/una del/della dei/delle al/alla ai/alle nel/nella nei/nelle sul/sulla
        sui/sulle dal/dalla dai/dalle questo/questa questi/queste nessun/nessuna""",
    "nl": "de/het deze/dit die/dat onze/ons elke/elk welke/welk",
    "pt": """o/a os/as um/uma uns/umas do/da dos/das no/na nos/nas ao/à aos/às pelo/pela
        pelos/pelas este/esta estes/estas esse/essa deste/desta neste/nesta seu/sua seus/suas
        nenhum/nenhuma""",
}
"""Determiners, each in its two genders."""
_OTHER_DETERMINERS = {
    "ca": "al als del dels pel pels",
    "da": "en et den det denne dette disse din dit dine",
    "de": """der die das dem den des ein eine einem einen einer eines kein keine keinem keinen
        keiner keines am ans beim im ins vom zum zur diese diesem diesen dieser dieses jede
        jedem jeden jeder jedes ihr ihre ihrem ihren ihrer ihres mein meine meinem meinen meiner
        meines dein deine deinem deinen deiner deines sein seine seinem seinen seiner
        seines unser unsere unserem unseren unserer unseres welche welchem welchen welcher
        welches""",
    "el": """ο η το οι τα τον την τη του της των τους τις ένας μια μία ένα έναν στο στον
        στη στην στα""",
    "es": "al del",
    "fr": "au du cet",
    "it": "lo gli uno dello degli allo agli nello negli sullo sugli dallo dagli quello quella",
    "nb": "en ei et den det denne dette disse din ditt dine",
    "ro": "un o unui unei acest această acestui acestei al a ai ale cel cea",
    "sv": "en ett den det denna detta dessa din ditt dina",
}
_OTHERS = {
    "ar": "في من إلى على عن مع هذا هذه ذلك تلك الذي التي هو هي أن إن أو ثم لا لم لن قد عند بين",
    "bg": "във със към при през като или ако този тази това тези който която което които един една",
    "ca": "amb per que però com sense sobre entre seu seva",
    "cs": """pro při nad pod před přes nebo ale aby jako ten tento tato toto tyto který která které
        jsou váš vaše svůj své""",
    "da": "til fra med for som ikke eller hvis ved over under har kan skal vil",
    "de": """dir dich mich mir uns euch gegen ohne seit während wegen zwischen hinter neben weil
        sowie sondern denn doch welches dort darf dürfen""",
    "el": "και για από προς που ότι δεν μην αυτό αυτή αυτός σας είναι",
    "en": "me my us him its whose whom without within upon between over under up out off",
    "es": """con por para sin sobre entre desde hasta hacia que cual como pero sus tus les usted
        está están son ser""",
    "fa": "از به با در برای که این آن یک را است",
    "fi": "tai että jos kun mutta sekä tämä nämä joka jotka ovat ole",
    "fr": """les des aux ces mes tes ses notre nos votre vos leur leurs dans pour par sur sous avec
        sans vers chez entre depuis que qui dont mais pas vous nous elle elles ils lui est sont""",
    "he": "של את על עם אל זה זאת הוא היא אשר כדי אבל",
    "hi": "का की के को में से पर और या यह वह एक है हैं लिए नहीं",
    "hu": "egy ezt azt ami amely hogy vagy nem van meg mint",
    "id": "dari pada untuk dengan yang dan atau ini itu sebuah tidak anda kamu dalam oleh",
    "it": "con per tra fra che cui non come suo sua suoi sue tuo tua tuoi tue sono",
    "nb": "til fra med for som ikke eller hvis ved over under har kan skal vil",
    "nl": """een van voor met naar aan bij uit over door tot als niet geen zijn jouw jij wordt
        worden kan kunt""",
    "pl": """dla przez przy nad pod przed bez lub albo oraz ale aby żeby nie się ten tego tej tym
        który która które jest twój twoja twoje""",
    "pt": "com por para sem sobre entre até que como mas não num numa você teu tua são está",
    "ro": "din prin pentru spre fără sau care este sunt lui",
    "ru": """для при над под без через или если чтобы как что это этот эта эти этого этой который
        которая которое которые ваш ваша ваше ваши свой свою его она оно они""",
    "sv": "till från med för som inte eller och att vid över under har kan ska",
    "tr": "bir ile için veya ama gibi kadar göre değil olan",
    "uk": "для при над під без через від або якщо щоб цей цього який яка яке які ваш ваша ваші",
}
_PAIRS = {
    language: [(one, other) for one, _, other in (pair.partition("/") for pair in pairs.split())]
    for language, pairs in _GENDERED.items()
}
_DETERMINERS = {
    language: frozenset(re.findall(r"[^\s/]+", f"{_GENDERED.get(language, '')} {words}".casefold()))
    for language, words in (dict.fromkeys(_GENDERED, "") | _OTHER_DETERMINERS).items()
}
_LISTED = {
    language: frozenset(words.casefold().split()).union(
        _DETERMINERS.get(language, ()), FUNCTION_WORDS.get(language, ())
    )
    for language, words in _OTHERS.items()
}
_OF_ANY_LANGUAGE = frozenset().union(*(_LISTED[each] for each in ("de", "en", "es", "fr", "it")))
_SHORT, _SHORT_IF_LISTED = 3, 2
"""In letters. Words this short count too, unless they are in capitals or stand for syllables."""
_SYLLABLES_FROM = "\u1100"
_PARTICLES = frozenset("的地得了着著过過和与與在把被はがをにのへとでもや은는이가을를의에와과")


def is_function_word(word: str, language: str) -> bool:
    """Also true of a mark."""
    code, folded = base_language(language), unicodedata.normalize("NFC", word).casefold()
    listed = _LISTED.get(code, frozenset()) if code else _OF_ANY_LANGUAGE
    if folded in listed or folded in _PARTICLES or not any(map(str.isalnum, word)):
        return True
    is_abbreviation = len(word) > 1 and word.isupper()
    is_short = len(folded) <= (_SHORT_IF_LISTED if code in _LISTED else _SHORT)
    return is_short and not is_abbreviation and max(folded) < _SYLLABLES_FROM


def content_words(text: str, language: str) -> list[str]:
    """In lower case. Elided articles fall away, and vowel signs stay in their words."""
    spaced = "".join(c if c == "-" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return [word.casefold() for word in spaced.split() if not is_function_word(word, language)]


def is_determiner(word: str, language: str) -> bool:
    """Whether it is an article or the like whose form follows its noun's gender."""
    return word.casefold() in _DETERMINERS.get(base_language(language), ())


def changed_alike(word: str, old: str, new: str, language: str) -> str | None:
    """The determiner in the gender to which another went from `old` to `new`. All in lower case."""
    if word == old:
        return new if is_determiner(new, language) else None
    pairs = _PAIRS.get(base_language(language), [])
    for forms in (dict(pairs), {other: one for one, other in pairs}):
        if forms.get(old) == new:
            return forms.get(word)
    return None
