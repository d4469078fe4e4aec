"""Whatever is typed into a PO file, msgfmt accepts the result."""

import random
import re
import subprocess

import pytest

from apeqe_core.formats import EditError, open_file, read_document
from tests.formats.samples import po, qt, replacing

PRINTF = "%s %d %i %u %5.2f %g %c %ld %x %1$s %2$d %2$s %3$s %1$d %% % %*d %.0s %z"
BRACES = "{0} {1} {2} {} {name} {n} {0:d} {name:.2f} {{ }} { }"
PIECES = {
    "c": PRINTF + " %lu %lld %zu %m %Id %2$*1$d %<PRIu64> %lf %ls %@ %'d",
    "objc": PRINTF + " %@",
    "python": PRINTF + " %(a)s %(a)d %(b)s %(b)r %r %(n)d %( %(a)",
    **dict.fromkeys(["php", "javascript", "perl", "awk", "tcl", "lua", "elisp", "librep"], PRINTF),
    **dict.fromkeys(["java-printf", "object-pascal", "gcc-internal"], PRINTF + " %n %< %> %0:s"),
    "go": PRINTF + " %v %[1]s %[2]d %q",
    "ruby": PRINTF + " %{a} %{b} %<a>d",
    "boost": PRINTF + " %1% %2% %|1$s|",
    **dict.fromkeys(["python-brace", "csharp", "c++", "rust", "perl-brace"], BRACES),
    "java": "{0} {1} {2} {0,number} {1,date} {0,choice,0#a|1#{0}} ' '' { }",
    "sh": "$a $b ${a} ${b} $ $1 ${a:-x} $aü",
    **dict.fromkeys(["qt", "kde", "smalltalk", "ycp"], "%1 %2 %3 %L1 %01 %10 %n %% %"),
    "kde-kuit": "%1 %2 %3 <b> </b> <b>x</b> < &",
    "qt-plural": "%n %Ln %1 %",
    **dict.fromkeys(["lisp", "scheme"], "~A ~D ~S ~% ~~ ~ ~:P"),
}
RULES = {
    "nplurals=2; plural=(n != 1);": 2,
    "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n==2 || n==3 ? 1 : 2;": 3,
    "nplurals=1; plural=0;": 1,
}
PLURAL = '#, c-format\nmsgid "%d file\\n"\nmsgid_plural "%d files\\n"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def msgfmt(text):
    command = ["msgfmt", "-c", "-o", "-", "-"]
    result = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    return result.stderr.decode(errors="replace") if result.returncode else ""


def entry(flags, sources, targets, context=""):
    keywords = ["msgid", "msgid_plural"][: len(sources)]
    keywords += [f"msgstr[{n}]" for n in range(len(targets))] if sources[1:] else ["msgstr"]
    texts = (text.replace("\n", "\\n") for text in (*sources, *targets))
    lines = (f'{keyword} "{text}"\n' for keyword, text in zip(keywords, texts, strict=True))
    return f'#, {flags}\nmsgctxt "{context}"\n{"".join(lines)}\n'


def typed(document, index, target, confirmed):
    return document.edited(document.rewrite(document.segments[index], target, (), confirmed))


def shown(document):
    return [(segment.pair.target, segment.confirmed) for segment in document.segments]


def varied(rng, words, pieces):
    words = [word for word in words if rng.random() < 0.9]
    if rng.random() < 0.3:
        words.insert(rng.randint(0, len(words)), rng.choice(pieces))
    if rng.random() < 0.3:
        rng.shuffle(words)
    return rng.choice([" ", " ", ""]).join(words)


def type_at_random(rng, language, rule, rounds):
    """The entries after some typing, and how many of them ended up confirmed."""
    pieces, entries, confirmed = PIECES[language].split(), [], 0
    for number in range(rounds):
        words = ["Text", *rng.choices(pieces[: rng.choice([3, 99])], k=rng.randint(0, 3))]
        source = rng.choice(["{}", "{}", "{}\n", "\n{}"]).format(" ".join(words))
        forms = RULES[rule] if (plural := rng.random() < 0.4) else 1
        flags = f"{language}-format" + rng.choice(["", "", ", range: 1..2"])
        text = entry(flags, [source] * (1 + plural), [""] * forms, f"{language}{number}")
        document = read_document(po(text, rule=rule), "de.po")
        for index in [*range(forms), rng.randrange(forms)]:
            target = varied(rng, words, pieces) + rng.choice(["", "", "\n"])
            if rng.random() < 0.8:
                target = document.completed(document.segments[index], target)
            try:
                document = typed(document, index, target, rng.choice([*[True] * 6, False, None]))
            except EditError:
                continue
        entries.append(document.unit_text(document.segments[0]) + "\n\n")
        confirmed += document.segments[0].confirmed
    return entries, confirmed


@pytest.mark.parametrize("rule", RULES)
def test_no_typing_gives_a_file_that_msgfmt_rejects(rule):
    rng, entries = random.Random(rule), []
    for language in PIECES:
        some, confirmed = type_at_random(rng, language, rule, rounds=15)
        assert confirmed, language
        entries += some
    assert not msgfmt(po("".join(entries), rule=rule))


@pytest.mark.parametrize(
    ("language", "source", "good", "bad", "message"),
    [
        ("c", "%s has %d", "%2$i hat %1$s", "%d hat %s", "has %d where the source has %s"),
        ("c", "%d%% of it", "%Id %% davon", "%d%", "a per cent sign is %%"),
        ("c", "%*d", "%2$*1$d", "%2$d", "skips a number"),
        ("python", "%(a)s, %(b)d", "%(b)d: %(a)s", "%(a)s", r"lacks the placeholder %\(b\)d"),
        ("python", "%s has %d", "%s hat %d", "%2$d hat %1$s", "no placeholder"),
        ("python-brace", "{a} {b}", "{b} {a}", "{a} {c}", "has {c}"),
        ("qt", "%1 of %2", "%2: %1 (5 %)", "%1", "lacks the placeholder %2"),
        ("php", "%s in %d", "%2$d: %1$s", "%s", "lacks the placeholder %d"),
        ("java", "Open {0}", "l''{0}", "l'{0}", "lacks the placeholder {0}"),
    ],
)
def test_only_a_mismatch_is_refused_and_a_draft_never(language, source, good, bad, message):
    document = read_document(po(entry(f"{language}-format", [source], [""])), "de.po")
    assert not msgfmt(typed(document, 0, good, True).text)
    assert msgfmt(po(entry(f"{language}-format", [source], [bad])))
    draft = typed(document, 0, bad, False)
    with pytest.raises(EditError, match=message):
        draft.set_confirmed(draft.segments[0], True)
    assert not msgfmt(draft.text)


def test_a_plural_is_confirmed_once_every_form_is_there_with_its_line_break():
    document = read_document(po(PLURAL), "de.po")
    one, many = map(document.completed, document.segments, ["Eine Datei", "\n%d Dateien"])
    document = typed(document, 0, one, True)
    assert shown(document) == [("Eine Datei\n", False), ("", False)]
    with pytest.raises(EditError, match="form 2 must end with a line break"):
        typed(document, 1, "%d Dateien", True)
    document = typed(document, 1, many, True)
    assert shown(document) == [("Eine Datei\n", True), ("%d Dateien\n", True)]
    assert not msgfmt(document.text)
    emptied = typed(document, 1, "", False)
    assert shown(emptied) == [("Eine Datei\n", False), ("", False)]
    assert not msgfmt(emptied.text)


def test_a_qt_plural_waits_for_every_form_as_well():
    forms = '<translation type="unfinished"><numerusform/><numerusform/></translation>'
    text = qt(f'<message numerus="yes"><source>%n file(s)</source>{forms}</message>')
    document = typed(read_document(text, "de.ts"), 0, "%n Datei", True)
    assert [confirmed for _, confirmed in shown(document)] == [False, False]
    assert [confirmed for _, confirmed in shown(typed(document, 1, "%n", True))] == [True, True]


@pytest.mark.parametrize(
    "rule", ["nplurals=3; plural=n%3;", "nplurals=INTEGER; plural=EXPRESSION;"]
)
def test_a_plural_that_does_not_fit_the_header_is_not_confirmed(rule):
    document = typed(read_document(po(PLURAL, rule=rule), "de.po"), 0, "%d Datei\n", True)
    with pytest.raises(EditError, match="Plural-Forms"):
        typed(document, 1, "%d Dateien\n", True)


def test_a_fix_may_mend_one_of_two_faults_but_make_none():
    text = po(entry("c-format", ["%s has %d"], ["%S hat %D"]) + entry("c-format", ["%s"], ["%s"]))
    document = read_document(text, "de.po")
    broken, sound = document.segments
    assert document.file_edits(broken, [replacing(broken, "%D", "%d")])
    with pytest.raises(EditError, match="lacks the placeholder %s"):
        document.file_edits(sound, [replacing(sound, "%s", "es")])


@pytest.mark.parametrize("name", ["po/flex__de.po", "po/flex__da.po", "large/geany__de.po"])
def test_every_shipped_translation_with_placeholders_could_be_confirmed(shared, name):
    document = open_file(shared / "formats" / name).document
    for segment in document.segments:
        if segment.confirmed and re.search("[%\n]", segment.pair.source):
            alone = document.excerpt(segment)
            draft = alone.edited(alone.set_confirmed(alone.segment(segment.id), False))
            again = draft.edited(draft.set_confirmed(draft.segment(segment.id), True))
            assert again.text == alone.text
