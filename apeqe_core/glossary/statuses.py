"""The many ways in which termbases say that a term is preferred, forbidden or not translated."""

import re
from collections.abc import Iterable, Sequence

from apeqe_core.glossary.entries import Status, squeezed

_STATUSES = {
    word: status
    for status, words in {
        Status.PREFERRED: "preferred required mandatory recommended standardized standardised "
        "legal regulated bevorzugt vorzugsbenennung préféré privilégié recommandé preferido "
        "preferito voorkeur",
        Status.UNMARKED: "approved validated verified final ok new yes terminology freigegeben "
        "approuvé validé aprobado aprovado approvato goedgekeurd",
        Status.ADMITTED: "admitted allowed accepted permitted synonym zugelassen erlaubt admis "
        "autorisé admitido permitido ammesso toegestaan",
        Status.UNTRANSLATABLE: "donottranslate donttranslate dnt untranslatable nontranslatable "
        "nottranslatable readonly nichtübersetzen nepastraduire notraducir",
        Status.FORBIDDEN: "forbidden deprecated superseded obsolete notrecommended prohibited "
        "banned rejected avoid donotuse dontuse notallowed notpermitted disallowed blocked "
        "notapproved blacklist blacklisted nonterm verboten veraltet abgelehnt nichtverwenden "
        "gesperrt unzulässig interdit interdits déconseillé obsolète proscrit àéviter prohibido "
        "prohibidos proibido obsoleto vietato verboden",
    }.items()
    for word in words.split()
}
_YES = frozenset({"yes", "y", "true", "x", "1", "ja", "wahr", "oui", "vrai", "sí", "si", "✓", "✔"})
_NO = frozenset({"no", "n", "false", "0", "nein", "falsch", "non", "faux", "nee"})
_PERMITS = ("allowed", "permitted", "erlaubt", "zulässig")
_TRANSLATES = ("translate", "translatable", "translationneeded", "translationnote")
_LISTS_FLAGS = re.compile("flags?$|info$|status")


def read_flag(label: str) -> bool | None:
    """None if it is neither a yes nor a no."""
    word = squeezed(label) or label.strip()
    return True if word in _YES else False if word in _NO else None


def read_status(label: str) -> Status | None:
    """None if the label is unknown. TBX writes `deprecatedTerm-admn-sts` for deprecated."""
    word = squeezed(label).removesuffix("admnsts")
    if not word:
        return Status.UNMARKED
    return _STATUSES.get(word) or _STATUSES.get(word.removesuffix("term"))


def implied_status(field: str, value: str) -> Status | None:
    """What a field restricts, such as `Forbidden: yes`, `Translatable: no` or `Usage: obsolete`."""
    name, flag = squeezed(field), read_flag(value)
    if flag:
        named = read_status(re.sub("^is|(?:yn|yesno)$", "", name))
        return named if named is Status.PREFERRED or is_restricted(named) else None
    if flag is False:
        if name in _TRANSLATES:
            return Status.UNTRANSLATABLE
        return Status.FORBIDDEN if name in _PERMITS else None
    labels = re.split("[,;|]", value) if _LISTS_FLAGS.search(name) else [value]
    return strictest(filter(is_restricted, map(read_status, labels)))


def is_restricted(status: Status | None) -> bool:
    return status in (Status.UNTRANSLATABLE, Status.FORBIDDEN)


def strictest(statuses: Iterable[Status | None]) -> Status | None:
    """Of all that is said of one term."""
    return max(filter(None, statuses), default=None)


def term_status(label: str, implied: Iterable[Status | None], unknown: list[str]) -> Status | None:
    """From its status field and what other fields imply. None, with a note, if that is unknown."""
    status = strictest(implied) or read_status(label)
    if status is None:
        unknown.append(label)
    return status


def unknown_statuses(labels: Sequence[str]) -> tuple[str, ...]:
    """The note for terms that are left out, since to require a banned term is the worst guess."""
    if not labels:
        return ()
    shown = ", ".join(repr(label[:40]) for label in list(dict.fromkeys(labels))[:5])
    advice = "use preferred, admitted or forbidden"
    return (f"terms with an unknown status ({shown}) are left out; {advice}",)
