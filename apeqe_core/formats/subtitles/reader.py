"""A subtitle file as segments, each of which is a sentence or a few with all their cues."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.mapped import MappedText
from apeqe_core.formats.newlines import first_newline
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.paired import Original, PairedFormat, listed, no_source, source_fault
from apeqe_core.formats.subtitles.cues import LINE_END, Cue, clock, find_cues
from apeqe_core.formats.subtitles.matching import Passage, match_cues
from apeqe_core.formats.subtitles.text import CueText
from apeqe_core.formats.units import Entry, ParsedFile, TextFile, Unit, broken_unit
from apeqe_core.pairs import Flag, Timing
from apeqe_core.spans import Span

_FLAGS = frozenset({Flag.SUBTITLE})
_LINE = re.compile(rf"(?:{LINE_END})([^\r\n]++)")


@dataclass(frozen=True, slots=True)
class _Reader:
    text: CueText
    model: Entry
    """All but the target."""

    def __call__(self, unit: str) -> list[Entry]:
        target, writer = self.text.read(unit)
        extent = Span(len(unit) - len(unit.lstrip("\r\n")), len(unit))
        return [replace(self.model, extent=extent, target=target, writer=writer)]


class _Track:
    def __init__(self, file: TextFile, has_tags: bool) -> None:
        self.text, is_webvtt = file.text, _is_webvtt(file)
        self.cues, self.problems = find_cues(file.text, is_webvtt)
        self.syntax = CueText(is_webvtt, first_newline(file.text), has_tags)

    def syntax_of(self, cues: Sequence[Cue], frames: tuple[str, ...]) -> CueText:
        has_blank_line = any(cue.has_blank_line for cue in cues)
        return replace(self.syntax, has_blank_line=has_blank_line, frames=frames)

    def written(self, cue: Cue) -> str:
        return self.text[cue.start : cue.end]

    def joined(self, cues: Sequence[Cue]) -> MappedText:
        """Of cues that need not be neighbours."""
        frames = ("\0",) * (len(cues) - 1)
        return self.syntax_of(cues, frames).read("\0".join(map(self.written, cues)))[0]


def _is_webvtt(file: TextFile) -> bool:
    return file.text.lstrip("\ufeff").startswith("WEBVTT")


def _read(file: TextFile, original: Original, options: ReadOptions) -> ParsedFile:
    if not original.files:
        raise no_source()
    target, source = (_Track(each, _is_webvtt(file)) for each in (file, original.files[0]))
    for track, subject in ((target, "has"), (source, f"its source, {original.files[0].name}, has")):
        if not track.cues:
            raise FormatError(f"{subject} no cues with times such as 00:00:01,000 --> 00:00:02,500")
    originals = sorted((cue for cue in source.cues if cue.start < cue.end), key=lambda c: c.shown)
    texts = [source.written(cue) for cue in originals]
    passages = match_cues(originals, texts, target.cues)
    notes = _leave_out_source_lines(target, texts, passages)
    languages = original.settled(options, None, None, " ".join(texts[:200]))
    units = list(map(broken_unit, target.problems))
    empty, writer = target.syntax.read("")
    for passage in passages:
        ours = target.cues[passage.targets.start : passage.targets.stop]
        theirs = originals[passage.sources.start : passage.sources.stop]
        frames = tuple(target.text[a.end : b.start] for a, b in pairwise(ours))
        cue_text, times = target.syntax_of(ours, frames), _times(ours)
        entry = Entry("", Span(0, 0), source.joined(theirs), empty, languages, writer, flags=_FLAGS)
        entry.key, entry.context = (times,), times
        entry.timing = Timing(_durations(ours), _durations(theirs))
        label = "-".join(str(n + 1) for n in sorted({passage.targets[0], passage.targets[-1]}))
        units.append(Unit(ours[0].start, ours[-1].end, label, _Reader(cue_text, entry)))
    units.sort(key=lambda unit: unit.start)
    notes += _unpaired(originals, target.cues, passages)
    if split := [clock(cue.shown) for cue in target.cues if cue.has_blank_line]:
        notes.append(f"some players stop at the blank line inside {listed(split, 'cue')}")
    fault = source_fault(original.files[0], source.problems[0]) if source.problems else None
    return ParsedFile("webvtt" if target.syntax.is_webvtt else "srt", units, tuple(notes), fault)


def _times(cues: Sequence[Cue]) -> str:
    return f"{clock(cues[0].shown)} → {clock(cues[-1].hidden)}"


def _durations(cues: Sequence[Cue]) -> tuple[int, ...]:
    return tuple(cue.hidden - cue.shown for cue in cues)


def _leave_out_source_lines(target: _Track, texts: list[str], passages: list[Passage]) -> list[str]:
    """Some subtitles show the source above or below each translation."""
    narrowed: list[tuple[Cue, int, int]] = []
    for passage in passages:
        source = " ".join(" ".join(texts[index] for index in passage.sources).split())
        for cue in (target.cues[index] for index in passage.targets):
            lines = list(_LINE.finditer(target.text, cue.start, cue.end))
            own = [line for line in lines if " ".join(line[1].split()) not in source]
            if 0 < len(own) < len(lines):
                narrowed.append((cue, own[0].start(), own[-1].end()))
    if 2 * len(narrowed) <= len(target.cues) or len(narrowed) < 3:
        return []
    for cue, start, end in narrowed:
        cue.start, cue.end = start, end
    return ["its cues show the source too; those lines are left as they are"]


def _unpaired(sources: list[Cue], targets: list[Cue], passages: list[Passage]) -> list[str]:
    rendered = {index for passage in passages for index in passage.sources}
    missing = [clock(cue.shown) for index, cue in enumerate(sources) if index not in rendered]
    extra = [clock(targets[each.targets[0]].shown) for each in passages if not each.sources]
    notes = [f"lacks {listed(missing, 'cue')}"] if missing else []
    return notes + [f"its source shows nothing during {listed(extra, 'cue')}"] * bool(extra)


SUBTITLES = PairedFormat((".srt", ".vtt", ".sbv"), _read)
