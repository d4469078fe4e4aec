"""Random work on one file by several tabs and a reviewer, with restarts in between."""

import random
import re
import shutil
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from apeqe_core.formats import EditError, ReadOptions, open_file, save_file
from apeqe_core.spans import Edit
from lsp_server.bilingual.merge import same_content, same_text, state_of
from lsp_server.bilingual.messages import Content, Row, Text
from lsp_server.bilingual.shared_file import SharedFile
from tests.web.jobs import PLURAL_HEADER
from tests.web.tabs import Tab, content, is_as_left, state

OWN_FILES = {
    "plurals.po": PLURAL_HEADER
    + '\n#, c-format\nmsgid "%d cat"\nmsgid_plural "%d cats"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    + '\nmsgctxt "verb"\nmsgid "Open"\nmsgstr ""\n"Op\\145"\n"nen"\n'
    + '\n#, fuzzy, c-format\n#| msgid "Old"\nmsgid "Saved %s\\n"\nmsgstr "%s bewaard\\n"\n'
    + '\nmsgid "A dog"\nmsgid_plural "Dogs"\nmsgstr[0] "Een hond"\nmsgstr[1] ""\n',
    "empty.xlf": '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">'
    '<file id="f"><unit id="a"><segment><source>One.</source></segment>'
    '<segment state="initial" subState="x:y"><source>Two.</source></segment></unit>'
    '<unit id="b"><segment><source>Three.</source></segment></unit></file></xliff>',
    "table.csv": 'id,en,nl\r\na,Open,Openen\r\nb,Open,"Openen"\r\nc,"One, two",\r\n',
}
SHARED_FILES = [
    "po/flex__de.po",
    "sdlxliff/matecat__Test_stati_sdlxliff.txt_it-IT_en-US.sdlxliff",
    "xliff12/okapi__segmented.xlf",
    "xliff12/matecat__xliff12-with-segment-state.xliff",
    "mqxliff/bb-io__locked.mqxliff",
    "mxliff/bb-io__3_random_sentences-en-de-T.mxliff",
    "qt-ts/okapi__Complete_valid_utf8_bom_crlf.ts",
]
VERDICTS = [
    (r'conf="\w+"', ['conf="ApprovedSignOff"', 'conf="RejectedTranslation"']),
    (r"(?<=<sdl:seg) (?!locked)", [' locked="true" ']),
    (r'(?<=mq:status=")\w+', ["Proofread", "Rejected"]),
    (r'm:locked="false"', ['m:locked="true"']),
    (r'(?<=<target)( state="[\w-]+")?(?=>)', [' state="signed-off"']),
    (r'(?<=<segment state=")\w+', ["final"]),
]
OTHER_NAMES = [
    (r'(?<=<trans-unit id=")|(?<=<unit id=")|(?<=segmentguid=")|(?<=resname=")', "{}"),
    (r'(?m)^(msgctxt .*\n)?msgid "', 'msgctxt "{}"\nmsgid "'),
    (r"(?<=<message)( id=\"[^\"]*\")?", ' id="{}"'),
    (r"^(?=\w+,)", "{}"),
]
OPTIONS = ReadOptions(target_lang="nl", fallback=True)
SEEDS = range(6)
STEPS = 60


@pytest.fixture(params=[*OWN_FILES, *SHARED_FILES])
def first(request, tmp_path) -> Path:
    path = tmp_path / Path(request.param).name
    if request.param in OWN_FILES:
        path.write_bytes(OWN_FILES[request.param].encode())
    else:
        data = (request.getfixturevalue("shared") / "formats" / request.param).read_bytes()
        path.write_bytes(b"\n\n".join(data.split(b"\n\n")[:20]) if path.suffix == ".po" else data)
    return path


def compiles(path: Path) -> bool:
    return path.suffix == ".po" and _passes_msgfmt(path.read_bytes())


@cache
def _passes_msgfmt(data: bytes) -> bool:
    done = subprocess.run(["msgfmt", "-c", "-o", "-", "-"], input=data, capture_output=True)
    return done.returncode == 0


class Job:
    """A copy of a file, and things to do to a few of its segments."""

    def __init__(self, first: Path, seed: int) -> None:
        self.random = random.Random(seed)
        self.path = Path(shutil.copyfile(first, first.with_stem(f"copy{seed}")))
        self.file = SharedFile(self.path, OPTIONS)
        segments = [each for each in self.file.read().segments if not each.locked]
        start = self.random.randrange(max(1, len(segments) - 3))
        self.ids = [each.identity for each in segments[start : start + 4]]
        self._count = 0

    def word(self) -> str:
        self._count += 1
        return f"w{self._count}"

    def edit_of(self, row: Row) -> Content:
        text, tags = row.target.text, row.target.tags
        kind = self.random.random()
        if kind < 0.3 and row.confirmable and text:
            return Content(row.target, not row.confirmed)
        if kind < 0.37:
            return Content(Text("", []), False)
        if kind < 0.45 or not text:
            return Content(Text(self.word() + row.source.text, row.source.tags), row.confirmed)
        if kind < 0.5 and not tags:
            return Content(Text(self.word(), []), row.confirmed)
        return Content(Text(f'{self.word()} <&"> {text}', tags), row.confirmed)

    def pick(self, tab: Tab) -> Row | None:
        row = tab.row(self.random.choice(self.ids))
        return row if row and row.editable else None

    def on_disk(self) -> dict:
        return {each.identity: state_of(each) for each in self.file.read().segments}

    def save(self, tab: Tab) -> bool:
        """Checks that a save writes what is shown, but for conflicts and problems."""
        shown = {each.identity: state_of(each) for each in tab.copy.drafts.document.segments}
        rows = list(map(tab.row, tab.copy.drafts.by_id))
        document = tab.copy.drafts.document
        blocked = [document.by_identity(row.id) for row in rows if row.problem]
        held = {each.identity for segment in blocked for each in document.siblings(segment)}
        shown |= {row.id: state(row) for row in rows if not row.conflict and row.id not in held}
        compiled = compiles(self.path)
        if saved := tab.save():
            segments = open_file(self.path, OPTIONS).document.segments
            assert {each.identity: state_of(each) for each in segments} == shown
            assert compiles(self.path) or not compiled
        return saved

    def review(self) -> None:
        """Changes the file as another program would."""
        opened = open_file(self.path, OPTIONS)
        document, kind = opened.document, self.random.random()
        if (segment := document.by_identity(self.random.choice(self.ids))) is None:
            return
        unit, pair = document.unit_text(segment), segment.pair
        start, new = segment.unit_start, unit
        try:
            if kind < 0.4:
                edits = document.rewrite(segment, self.word() + pair.target, pair.target_tags)
            elif kind < 0.55:
                edits = document.set_confirmed(segment, not segment.confirmed)
            else:
                if kind < 0.8:
                    new = self._judged(unit)
                elif kind < 0.96 and "sdl:" not in unit and (twin := self._renamed(unit)) != unit:
                    new = twin + ("\r\n" if self.path.suffix == ".csv" else "\n\n") + unit
                elif len(document.segments) > segment.layout.siblings + 1:
                    new = ""
                edits = [Edit(start, start + len(unit), new)]
        except EditError:
            return
        save_file(opened, document.edited(edits), backup=False)

    def _judged(self, unit: str) -> str:
        found = [(p, marks) for p, marks in VERDICTS if re.search(p, unit)]
        pattern, marks = self.random.choice(found or [("^", [""])])
        return re.sub(pattern, self.random.choice(marks), unit)

    def _renamed(self, unit: str) -> str:
        for pattern, name in OTHER_NAMES:
            unit = re.sub(pattern, name.format(self.word()), unit)
        return unit


class Office:
    """Works on a job at random, and keeps its own account of what may not be lost."""

    def __init__(self, job: Job) -> None:
        self.job, self.random = job, job.random
        self.tabs = [Tab(job.file)]
        self.unsent = []
        self.owed = defaultdict(list)
        """What translators typed, until it is saved, typed over or decided against."""
        self.yielded = defaultdict(list)
        """The file's versions that a translator saw, and then typed over or decided against."""

    def step(self) -> None:
        actions = [self.edit, self.undo, self.save, self.review, self.resolve, self.look]
        actions += [self.open_tab, self.restart]
        (action,) = self.random.choices(actions, [9, 2, 4, 4, 3, 2, 1, 1])
        action(self.random.choice(self.tabs))
        self.check()

    def edit(self, tab: Tab) -> None:
        if row := self.job.pick(tab):
            to = self.job.edit_of(row)
            self._note(tab, row, to)
            tab.edit(row, to)

    def undo(self, tab: Tab) -> None:
        if tab.done:
            identity, before, after = tab.done[-1]
            if (row := tab.row(identity)) and is_as_left(row, after):
                self._note(tab, row, before)
            tab.undo()

    def save(self, tab: Tab) -> None:
        before = self.job.on_disk()
        self.job.save(tab)
        for identity, after in self.job.on_disk().items():
            old, yielded = before[identity], self.yielded[identity]
            if not same_text(old, after):
                assert old in yielded
            elif old != after:
                assert old.marks in [each.marks for each in yielded]

    def review(self, _: Tab) -> None:
        self.job.review()

    def look(self, tab: Tab) -> None:
        tab.copy.refresh()

    def resolve(self, tab: Tab) -> None:
        for row in [row for row in map(tab.row, self.job.ids) if row and row.conflict][:1]:
            versions = [content(each) for each in (*row.rivals, row.draft)]
            keep = None if row.locked else self.random.choice([None, *versions])
            self._forget(row.id, [each for each in versions if each != keep])
            if keep:
                self._yield(tab, row)
            tab.copy.resolve(row.id, keep, row.saved)
            assert not tab.row(row.id).conflict

    def open_tab(self, tab: Tab) -> None:
        """Closes one first, if there are enough."""
        if len(self.tabs) > 1:
            tab.copy.close()
            self.tabs.remove(tab)
        self.tabs.append(Tab(self.job.file))

    def restart(self, stale: Tab) -> None:
        """One tab is typed in after the server has gone; a new one may be typed in before that."""
        unsent = []
        if row := self.job.pick(stale):
            to = self.job.edit_of(row)
            self._note(stale, row, to)
            unsent.append(stale.continued(row, to))
        for tab in self.tabs:
            tab.copy.close()
        self.job.file = SharedFile(self.job.path, OPTIONS)
        self.tabs = [tab := Tab(self.job.file)]
        self.edit(tab)
        tab.copy.recover(unsent)

    def check(self) -> None:
        held = defaultdict(list)
        for tab in self.tabs:
            for change in tab.copy.drafts.changes():
                held[change.id].append(change)
        on_disk = self.job.on_disk()
        for identity, owed in self.owed.items():
            places = [on_disk[identity]] if identity in on_disk else []
            owed[:] = [each for each in owed if not any(_holds(p, each) for p in places)]
            for each in owed:
                assert any(_holds(change, each) for change in held[identity]), each

    def _note(self, tab: Tab, row: Row, to: Content) -> None:
        self._forget(row.id, [content(row)])
        if not row.draft:
            self._yield(tab, row)
        base = row.draft.base if row.draft else row.saved or row
        siblings = self._siblings(tab, row)
        # Where segments may share a status, only the last word on it counts.
        if not (same_text if len(siblings) > 1 else same_content)(to, base):
            self.owed[row.id].append(to.target if len(siblings) > 1 else to)

    def _yield(self, tab: Tab, row: Row) -> None:
        for segment in self._siblings(tab, row):
            self.yielded[segment.identity].append(state_of(segment))

    def _forget(self, identity: str, contents: list[Content]) -> None:
        owed = self.owed[identity]
        owed[:] = [each for each in owed if not any(_holds(c, each) for c in contents)]

    def _siblings(self, tab: Tab, row: Row) -> list:
        document = tab.copy.drafts.document
        return document.siblings(document.by_identity(row.id))


def _holds(place: Content, owed: Content | Text) -> bool:
    if isinstance(owed, Text):
        return place.target.text.strip("\n") == owed.text.strip("\n")
    return is_as_left(place, owed)


def test_no_text_or_status_is_lost_without_a_choice(first):
    for seed in SEEDS:
        print("seed", seed)
        office = Office(Job(first, seed))
        for _ in range(STEPS):
            office.step()
        for tab in office.tabs:
            tab.copy.close()


def test_undoing_everything_gives_the_first_bytes(first):
    saves = 0
    for seed in SEEDS:
        print("seed", seed)
        job = Job(first, seed)
        tab = Tab(job.file)
        for _ in range(STEPS // 2):
            kind = job.random.random()
            if kind < 0.6 and (row := job.pick(tab)):
                tab.edit(row, job.edit_of(row))
            elif kind < 0.7 and tab.done:
                tab.undo()
            elif kind < 0.75:
                tab.copy.close()
                tab.copy = Tab(job.file).copy
            else:
                saves += job.save(tab) and job.path.read_bytes() != first.read_bytes()
        while tab.done:
            tab.undo()
            if job.random.random() < 0.3:
                job.save(tab)
        assert job.save(tab)
        assert job.path.read_bytes() == first.read_bytes()
        assert tab.copy.drafts.changes() == []
    assert saves
