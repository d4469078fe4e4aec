"""A user's finished jobs as triples, cut and masked as a model gets them in a check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import ReadOptions, open_file
from apeqe_core.memory.past_jobs import PastJob, compare_files
from apeqe_core.memory.tables import read_table
from apeqe_core.models import Bundle
from apeqe_core.pairs import Pair
from training.data.catalogues import passages_of
from training.data.corpora import Triple, make_triple, read_triples
from training.progress import say


def read_own_jobs(
    files: Sequence[Path], mt_files: Sequence[Path], base: Bundle, encoding: str | None
) -> list[Triple]:
    """Each file is a table or a corpus's stem; or else each has its MT in `mt_files`."""
    if mt_files and len(mt_files) != len(files):
        raise ApeqeError(f"give one --from for each of the {len(files)} files, in their order")
    languages = base.manifest.source_lang, base.manifest.target_lang
    options = ReadOptions(*languages, fallback=True, encoding=encoding)
    triples: list[Triple] = []
    for index, file in enumerate(files):
        if mt_files:
            documents = (open_file(path, options).document for path in (mt_files[index], file))
            triples += _triples(file, compare_files(*documents), base)
        elif not file.exists() and Path(f"{file}.src").exists():
            triples += read_triples(file, *languages, stays_tokenised=base.manifest.is_research)
        else:
            triples += _triples(file, read_table(file, options), base)
    return triples


def _triples(file: Path, job: PastJob, base: Bundle) -> Iterator[Triple]:
    for note in job.notes:
        say(f"{file}: {note}")
    say(f"{file}: {len(job.post_edits)} segments read, {len(job.passed_over)} passed over")
    for pair, target in job.post_edits:
        if not base.serves(pair.source_lang, pair.target_lang):
            raise ApeqeError(
                f"{file} is {pair.source_lang} to {pair.target_lang}, "
                f"which the model {base.name} is not for"
            )
        yield from _cut(pair, target)


def _cut(mt: Pair, target: str) -> Iterator[Triple]:
    """Leaves out the sentences that the translator split or joined."""
    final = {each.source: each.target for each in passages_of(replace(mt, target=target))}
    for passage in passages_of(mt):
        if passage.source in final:
            yield make_triple(passage.source, passage.target, final[passage.source])
