"""Each passage's features, extracted once and kept on disk. A kill costs one shard at most."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from apeqe_core.neural.qe.features import FeatureExtractor, PairFeatures, Side
from apeqe_core.neural.runtime.parallel import map_in_batches
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import Passage
from training.progress import track

_SHARD = 500


@dataclass(frozen=True)
class Stored:
    features: PairFeatures
    source_words: Tensor  # [V, 3]: each word's start and end, and whether it may be doubted
    words: Tensor  # [W, 3]

    def swapped(self) -> "Stored":
        return Stored(self.features.swapped(), self.words, self.source_words)


def stored_features(
    folder: Path,
    passages: Collection[Passage],
    load: Callable[[], FeatureExtractor],
    device: torch.device,
) -> dict[Passage, Stored]:
    """`folder` is for one extractor, which is loaded only if a passage is new.

    A passage is left out if a side has no word that the encoder reads.
    """
    folder.mkdir(parents=True, exist_ok=True)
    known = dict(item for path in sorted(folder.glob("*.safetensors")) for item in _read(path))
    # Passages with one source share the translator's work on it.
    if new := sorted(set(passages) - set(known), key=lambda p: (len(p.source), p.source, p.target)):
        extractor = load()
        for start in track(range(0, len(new), _SHARD), folder.name):
            sentences = map(extractor.prepare, new[start : start + _SHARD])
            if readable := [one for one in sentences if one.words and one.source_words]:
                known |= _read(_write(folder, extractor, readable, device))
    return {passage: known[passage] for passage in passages if passage in known}


@dataclass(frozen=True)
class _InOrder:
    """Keeps a source's translations together, where batches would be made by their length."""

    sentence: Sentence

    @property
    def length(self) -> int:
        return 2 * len(self.sentence.source.ids)


def _write(
    folder: Path, extractor: FeatureExtractor, sentences: Sequence[Sentence], device: torch.device
) -> Path:
    def work(batch: Sequence[_InOrder]) -> list[PairFeatures]:
        return extractor.extract([one.sentence for one in batch])

    found = dict(map_in_batches(work, list(map(_InOrder, sentences)), device))
    rows = [_tensors(found[n], sentence) for n, sentence in enumerate(sentences)]
    tensors = {name: torch.cat([row[name].cpu() for row in rows]) for name in rows[0]}
    index = json.dumps(
        [[s.passage.source, s.passage.target, len(s.source_words), len(s.words)] for s in sentences]
    )
    path = folder / f"{hashlib.sha256(index.encode()).hexdigest()[:16]}.safetensors"
    save_file(tensors, path.with_suffix(".partial"), {"passages": index})
    return path.with_suffix(".partial").replace(path)


def _tensors(features: PairFeatures, sentence: Sentence) -> dict[str, Tensor]:
    tensors = {"both.links": features.links.flatten().half()}
    if features.attention is not None:
        tensors["both.attention"] = features.attention.flatten().half()
    sides = (
        ("source", features.source, sentence.source_words),
        ("target", features.target, sentence.words),
    )
    for name, side, words in sides:
        tensors[f"{name}.words"] = torch.tensor([(w.start, w.end, w.is_open) for w in words])
        for field in fields(side):
            if (tensor := getattr(side, field.name)) is not None:
                tensors[f"{name}.{field.name}"] = tensor.half()
    return tensors


def _read(path: Path) -> Iterator[tuple[Passage, Stored]]:
    with safe_open(path, "pt") as file:
        index = json.loads(file.metadata()["passages"])
        sizes = {
            "source": [v for *_, v, _ in index],
            "target": [w for *_, w in index],
            "both": [v * w for *_, v, w in index],
        }
        parts: dict[str, dict[str, Sequence[Tensor]]] = {owner: {} for owner in sizes}
        for key in file.keys():  # noqa: SIM118
            owner, name = key.split(".")
            parts[owner][name] = file.get_tensor(key).split(sizes[owner])
    for n, (source, target, v, w) in enumerate(index):
        one, other, both = ({name: own[n] for name, own in part.items()} for part in parts.values())
        words = one.pop("words"), other.pop("words")
        links = {name: tensor.view(w, v) for name, tensor in both.items()}
        yield (
            Passage(source, target),
            Stored(
                PairFeatures(Side(**one), Side(**other), links["links"], links.get("attention")),
                *words,
            ),
        )
