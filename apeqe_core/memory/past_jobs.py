"""Finished work to learn from: a post-edited file beside the MT that it started as."""

from dataclasses import dataclass, field, replace

from apeqe_core.formats import Document, FormatError
from apeqe_core.memory.dismissals import places
from apeqe_core.pairs import Pair


@dataclass(slots=True)
class PastJob:
    post_edits: list[tuple[Pair, str]] = field(default_factory=list)
    """Each segment as MT, and what the translator made of it."""
    passed_over: list[str] = field(default_factory=list)
    """The reason, for each segment that teaches nothing."""
    notes: list[str] = field(default_factory=list)


def compare_files(mt: Document, final: Document) -> PastJob:
    """Segments belong together if they have the same place and the same source."""
    for document in (mt, final):
        if document.problems:
            raise FormatError(f"{document.describe(document.problems[0])}; nothing was learnt")
    mt_places, final_places = places("", mt), places("", final)
    drafts = {(mt_places[each.id], each.pair.source): each for each in mt.segments}
    uses_status = any(segment.confirmed for segment in final.segments)
    job = PastJob()
    for segment in final.segments:
        draft = drafts.get((final_places[segment.id], segment.pair.source))
        target = segment.pair.target
        if not segment.is_checked(include_all=True):
            job.passed_over.append(str(segment.skip_reason))
        elif draft is None or not draft.is_checked(include_all=True):
            job.passed_over.append("without MT")
        elif target == draft.pair.target and segment.locked:
            job.passed_over.append("locked")
        elif target == draft.pair.target and uses_status and not segment.confirmed:
            job.passed_over.append("neither changed nor confirmed")
        else:
            pair = replace(
                draft.pair,
                source_lang=segment.pair.source_lang or draft.pair.source_lang,
                target_lang=segment.pair.target_lang or draft.pair.target_lang,
            )
            job.post_edits.append((pair, target))
    return job
