"""What stands beside a segment: the glossary's terms, the reference memory, the job's memory."""

from apeqe_core.consistency.lookup import Unit
from apeqe_core.errors import ApeqeError
from apeqe_core.glossary.mentions import terms_in
from apeqe_core.memory import Memory
from apeqe_core.memory.lessons import Lesson
from apeqe_core.memory.overview import mentioning
from apeqe_core.rules.explanations import explanation_of
from apeqe_core.rules.registry import RULES
from lsp_server.bilingual import messages
from lsp_server.bilingual.messages import Context, Lessons, Match, Term, Text
from lsp_server.bilingual.view import View
from lsp_server.checking.memories import SharedMemory
from lsp_server.worker import run_aside

_MATCHES = 3
_HITS = 30
_LESSONS = 100


def rule_words() -> dict[str, messages.Rule]:
    return {name: messages.Rule(*explanation_of(rule)) for name, rule in RULES.items()}


async def context(view: View, segment_id: str) -> Context:
    part, segment = view.find(segment_id)
    pair, checker = segment.pair, part.project.checker

    def look_up() -> Context:
        terms = terms_in(pair, checker.glossary)
        close = checker.reference(pair.languages).lookup.close_to(pair.source, _MATCHES)
        return Context(
            [Term(term.words, [*term.approved], [*term.forbidden]) for term in terms],
            [_match(unit, likeness) for unit, likeness in close],
            has_glossary=bool(checker.settings.glossary),
            has_reference=bool(checker.settings.tm),
        )

    return await run_aside(look_up)


async def concordance(view: View, segment_id: str, words: str) -> list[Match]:
    part, segment = view.find(segment_id)
    checker, languages = part.project.checker, segment.pair.languages
    units = await run_aside(lambda: checker.reference(languages).lookup.containing(words, _HITS))
    return [_match(unit, 0) for unit in units]


async def originals(view: View) -> dict[str, str]:
    """By id, the machine translation of the segments whose saved text a memory has learnt."""
    found = {}
    for memory in {project.memory for project in view.projects if project.memory}:
        written = (lesson.written for lesson in await memory.ask(Memory.lessons))
        earlier = {(source, target): mt for source, mt, target in written if mt != target}
        for part in (each for each in view.parts.values() if each.project.memory is memory):
            for segment in part.drafts.document.segments:
                source, texts = segment.pair.source, [segment.pair.target]
                # A segment that was corrected on several days has a lesson for each.
                while (mt := earlier.get((source, texts[-1]))) is not None and mt not in texts:
                    texts.append(mt)
                if texts[1:]:
                    found[part.seat.prefix + segment.identity] = texts[-1]
    return found


class MemoryPages:
    """One client's look at the memory. What it removes can be put back while it is connected."""

    def __init__(self) -> None:
        self._removed: dict[tuple[SharedMemory, str], list[Lesson]] = {}

    async def lessons(self, view: View, search: str) -> Lessons:
        def read(memory: Memory) -> Lessons:
            found = mentioning(memory.lessons(), search)
            found.reverse()
            # Corrections first: a segment that was confirmed as it stood has little to show.
            latest = sorted(found, key=lambda e: e.written.mt == e.written.target)
            shown = [messages.Lesson(str(e.key), *e.written) for e in latest[:_LESSONS]]
            return Lessons(shown, len(found), dismissals=memory.size()[1])

        return await _memory_of(view).ask(read)

    async def forget(self, view: View, key: str, forgotten: bool) -> None:
        shared = _memory_of(view)

        def remove(memory: Memory) -> list[Lesson]:
            lessons = [lesson for lesson in memory.lessons() if str(lesson.key) == key]
            memory.forget(lessons)
            memory.compact()
            return lessons

        if forgotten:
            self._removed.setdefault((shared, key), []).extend(await shared.ask(remove))
        elif lessons := self._removed.pop((shared, key), None):
            await shared.ask(lambda memory: memory.restore(lessons))


def _memory_of(view: View) -> SharedMemory:
    if (memory := view.project.memory) is None:
        raise ApeqeError("the memory is switched off for this job")
    return memory


def _match(unit: Unit, likeness: float) -> Match:
    pair = unit.pair
    texts = Text.of(pair.source, pair.source_tags), Text.of(pair.target, pair.target_tags)
    return Match(*texts, unit.file, likeness)
