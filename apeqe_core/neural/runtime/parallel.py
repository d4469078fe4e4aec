"""Several batches at once. Cores gain little from sharing one, as its operations are small."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

import torch

from apeqe_core.neural.runtime.batching import BATCH_PIECES, batches_by_length
from apeqe_core.neural.runtime.devices import is_out_of_memory


class _Sized(Protocol):
    @property
    def length(self) -> int: ...


Item = TypeVar("Item", bound=_Sized)
Batch = TypeVar("Batch")
Result = TypeVar("Result")

_GPU_BATCH_PIECES = 4000
_MOST_WORKERS = 4
"""Each holds a batch's activations, and all take turns at the interpreter."""


def map_in_batches(
    work: Callable[[Sequence[Item]], Sequence[Result]],
    sentences: Sequence[Item],
    device: torch.device,
) -> Iterator[tuple[int, Result]]:
    """Each sentence's index and result, the shortest first. No gradients are kept.

    A batch that the GPU has no room for is halved.
    """

    @torch.inference_mode()
    def run(batch: list[int]) -> list[tuple[int, Result]]:
        try:
            return list(zip(batch, work([sentences[index] for index in batch]), strict=True))
        except RuntimeError as error:
            if len(batch) == 1 or not is_out_of_memory(error):
                raise
        # Outside the handler, whose traceback holds on to the tensors.
        return run(batch[: len(batch) // 2]) + run(batch[len(batch) // 2 :])

    budget = _GPU_BATCH_PIECES if device.type == "cuda" else BATCH_PIECES
    batches = batches_by_length([sentence.length for sentence in sentences], budget)
    for done in map_on_cores(run, batches, device):
        yield from done


def map_on_cores(
    work: Callable[[Batch], Result], batches: Sequence[Batch], device: torch.device
) -> Iterator[Result]:
    """In order. Work runs only a little ahead of what has been taken."""
    threads = torch.get_num_threads()
    workers = min(threads, len(batches), _MOST_WORKERS) if device.type == "cpu" else 1
    if workers < 2:
        yield from map(work, batches)
        return
    pool = ThreadPoolExecutor(workers, initializer=_use_threads, initargs=(threads // workers,))
    pending: deque[Future[Result]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(work, batch))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        # A worker's count has become the default for new threads.
        torch.set_num_threads(threads)


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # or PyTorch's own set-up would follow, and undo ours
    torch.set_num_threads(count)
