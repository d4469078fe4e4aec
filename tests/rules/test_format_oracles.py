"""On seeded random strings, the rules agree with msgfmt, with Python and with ICU."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from apeqe_core.formats import read_document
from tests.formats.samples import po
from tests.rules.faults import flagged, has_error

PRINTF = "%s %s %d %d %i %u %x %.2f %g %c %ld %*d %.*s %% %"
NUMBERED = " %1$s %2$s %1$d %2$d %3$s"
PIECES = {
    "c": PRINTF + NUMBERED + " %ls %lc %lld %zu %m %Id %2$*1$d %<PRIu64> %'d",
    "objc": PRINTF + NUMBERED + " %@ %1$@ %lld",
    "python": PRINTF + " %r %(a)s %(a)d %(b)s %(b)r %(a) %2$d",
    "java-printf": "%s %d %x %.2f %,d %b %n %% % %<s" + NUMBERED,
    "php": "%s %d %.2f %% %" + NUMBERED,
    "csharp": "{0} {1} {2} {0:N2} {1,-8} {{ }} { } {a}",
    "java": "{0} {1} {2} {3,number} {4,date} {4,Datum} {3,choice,0#a|1#b} ' '' {",
    "python-brace": "{a} {b} {0} {1} {c:.2f} {{ }} { }",
}
EXACT = ("c", "objc", "python")


def strings(pieces, seed, count):
    """Sources, each with a target in which a piece or two may be changed, lost, added or moved."""
    chance, pieces = random.Random(seed), pieces.split()
    for _ in range(count):
        source = chance.choices(pieces, k=chance.randint(1, 3))
        target = source.copy()
        for _ in range(chance.randint(0, 2)):
            at = chance.randint(0, len(target))
            target[at : at + chance.randint(0, 1)] = chance.choices(pieces, k=chance.randint(0, 1))
        if chance.random() < 0.3:
            chance.shuffle(target)
        yield "See " + "; ".join(source) + ";", "Siehe " + "; ".join(target) + ";"


def rejected_by_msgfmt(language, cases):
    entries = (
        f'#, {language}-format\nmsgctxt "{n}"\nmsgid "{source}"\nmsgstr "{target}"\n\n'
        for n, (source, target) in enumerate(cases)
    )
    text = po("".join(entries))
    command = ["msgfmt", "--check-format", "-o", "-", "-"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    lines = {int(n) for n in re.findall(rb"<stdin>:(\d+):(?! warning)", done.stderr)}
    targets = [n for n, line in enumerate(text.splitlines(), 1) if line.startswith('msgstr "Si')]
    return read_document(text, "de.po").segments, [line in lines for line in targets]


@pytest.mark.parametrize("language", PIECES)
def test_msgfmt(language):
    cases = list(strings(PIECES[language], language, 400))
    # It checks nothing against a source that is no format string.
    _, is_sound = rejected_by_msgfmt(language, [(s, "Siehe %9$ {") for s, _ in cases])
    cases = [case for case, sound in zip(cases, is_sound, strict=True) if sound]
    cases = [case for case in cases if not re.search(" ['}];", case[0])]  # It lets these by.
    segments, rejected = rejected_by_msgfmt(language, cases)
    assert 30 < sum(rejected) < len(cases) - 30
    for segment, is_rejected in zip(segments, rejected, strict=True):
        if is_rejected or language in EXACT or segment.pair.source[3:] == segment.pair.target[5:]:
            assert has_error(segment.pair) == is_rejected, (
                segment.pair.source,
                segment.pair.target,
            )


def formats(text, arguments, style):
    try:
        text % arguments if style == "python" else text.format(*arguments, a=1.5, b="b")
    except (TypeError, ValueError, KeyError, IndexError, AttributeError):
        return False
    return True


@pytest.mark.parametrize(
    ("style", "source", "arguments", "pieces"),
    [
        ("python", "%s %d", ("a", 1), "%s %d %r %2$d %1$s % %% %(a)s %f"),
        ("python", "%(a).1f %(b)s", {"a": 1.5, "b": "b"}, "%(a).1f %(b)s %(b)d %(a) %(c)s % %%"),
        ("python-brace", "{} {}", (1, 2), "{} {0} {1} {2} {!r} {!x} { } {{ }}"),
        ("python-brace", "{a:.2f} {b}", (), "{a:.2f} {b} {a:,2f} {a:d} {a:,.2f} {_b_} {b.c} { }"),
    ],
)
def test_what_makes_python_raise_is_an_error(style, source, arguments, pieces):
    chance, verdicts = random.Random(source), set()
    for _ in range(300):
        target = "Siehe " + "; ".join(chance.choices(pieces.split(), k=chance.randint(2, 3)))
        target = target.replace("_", " ")
        is_error = has_error(flagged(f"See {source}", target, flags=f"{style}-format"))
        verdicts.add(verdict := (formats(target, arguments, style), is_error))
        assert verdict != (False, False), target
    assert {(True, False), (False, True)} <= verdicts


def accepted_by_icu(messages):
    command = [sys.executable, "-I", "-S", Path(__file__).with_name("icu_oracle.py")]
    return json.loads(subprocess.check_output(command, input=json.dumps(messages), text=True))


@pytest.mark.parametrize(
    "message",
    [
        "{n, plural, offset:1 =0 {Nobody} one {{who} and # other} other {{who} and # others}}",
        "{g, select, male {He has {n, number}} other {They have {n, plural, other {# items}}}}",
        "On {day, date, short} at {hour, time}: {share, number, percent} of {name}",
    ],
)
def test_what_icu_rejects_is_an_error(message):
    chance, targets = random.Random(message), []
    for _ in range(300):
        tokens = re.findall(r"\w+|.", message)
        at = chance.randrange(len(tokens))
        tokens[at : at + chance.randint(0, 1)] = chance.choice([*"{},'#", "", "Wort", " "])
        targets.append("".join(tokens))
    is_sound, *verdicts = accepted_by_icu([message, *targets])
    assert is_sound
    assert not has_error(flagged(message, message, flags="icu-format"))
    rejected = [target for target, verdict in zip(targets, verdicts, strict=True) if not verdict]
    assert len(rejected) > 50
    for target in rejected:
        assert has_error(flagged(message, target, flags="icu-format")), target
