"""Small files to edit. Dutch has no model, so only the rules run on it, and start at once."""

from tests.formats import samples
from tests.formats.samples import SDL

DRAFT = 'state="needs-review-translation"'


def xliff(*units: tuple[str, ...], language: str = "nl") -> str:
    """A unit is a source, a target and, if wanted, attributes of the unit."""
    body = "".join(
        f'<trans-unit id="{number}"{"".join(attributes)}>\n'
        f"  <source>{source}</source>\n"
        f"  <target {DRAFT}>{target}</target>\n"
        "</trans-unit>\n"
        for number, (source, target, *attributes) in enumerate(units, 1)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        f'<file original="a" datatype="html" source-language="en" target-language="{language}">\n'
        f"<body>\n{body}</body></file></xliff>\n"
    )


def po(*entries: tuple[str, str], charset: str = "UTF-8") -> str:
    header = f'msgid ""\nmsgstr "Language: nl\\nContent-Type: text/plain; charset={charset}\\n"\n'
    return header + "".join(f'\n#, fuzzy\nmsgid "{s}"\nmsgstr "{t}"\n' for s, t in entries)


def trados(*segments: tuple[str, str, str, str], language: str = "nl") -> str:
    """A segment is its number, a source, a target, and the attributes of its definition."""
    units = []
    for number, source, target, attributes in segments:
        mark = f'<mrk mtype="seg" mid="{number.replace(" ", "_x0020_")}">'
        units.append(
            f'<trans-unit id="u{len(units)}"><source>{source}</source>'
            f"<seg-source>{mark}{source}</mrk></seg-source><target>{mark}{target}</mrk></target>"
            f'<sdl:seg-defs><sdl:seg id="{number}" {attributes}/></sdl:seg-defs></trans-unit>\n'
        )
    empty = xliff(language=language).replace("<xliff", f"<xliff{SDL}")
    return empty.replace("</body>", "".join(units) + "</body>")


def tmx(*pairs: tuple[str, str], language: str = "nl") -> str:
    return samples.tmx("".join(samples.tu(en=s, **{language: t}) for s, t in pairs), "en")


def confirmed(text: str, target: str) -> str:
    """The XLIFF text with this target marked as translated."""
    assert f"{DRAFT}>{target}<" in text
    return text.replace(f"{DRAFT}>{target}<", f'state="translated">{target}<')


PLURAL_HEADER = po().replace("nl\\n", "nl\\nPlural-Forms: nplurals=2; plural=n != 1;\\n")
PETS = xliff(("The cat.", "De kat."), ("The dog.", "De hond."), ("The bird.", "De vogel."))
NUMBERS = xliff(
    ("Wait 5 minutes, please.", "😋 Wacht 7 minuten, a.u.b."),
    ("The dog.", "De hond."),
    ("Keep 30 copies.", "Bewaar 40 kopieën."),
)
TAGGED = xliff(
    ('Click <g id="1">Save</g> now.<x id="2"/>', 'Klik nu op <g id="1">Opslaan</g>.<x id="2"/>'),
    ("The dog.", "De hond."),
)
