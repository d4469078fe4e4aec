"""How a check of whole files tells of its progress and its troubles."""

import warnings
from contextlib import AbstractContextManager, nullcontext

from apeqe_core.errors import ApeqeError
from apeqe_core.models import Bundle
from apeqe_core.models.downloads import Progress
from apeqe_core.pairs import Languages


class Observer:
    """Raises errors, warns as Python does and downloads nothing. A front end overrides that."""

    def fail(self, error: ApeqeError) -> None:
        """If this returns, the check goes on without the model, glossary or memory that failed."""
        raise error

    def warn(self, message: str) -> None:
        warnings.warn(message, stacklevel=2)

    def lack_model(self, message: str, languages: Languages) -> None:
        self.warn(message)

    def loading(self, bundle: Bundle) -> AbstractContextManager[object]:
        """Surrounds the loading of a model, and may first download what that lacks."""
        return nullcontext()

    def checking(self, name: str) -> AbstractContextManager[Progress]:
        return nullcontext(lambda done, total: None)
