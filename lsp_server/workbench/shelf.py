"""The jobs that the user has chosen since the server started. A client can open no other."""

import shutil
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.paths import user_dir
from lsp_server.bilingual.shared_job import Options, SharedJob

_HELD = 3
"""So many of the latest keep their files in memory, for a page that is loaded again."""
_EXAMPLE = Path(__file__).with_name("example")


class Shelf:
    def __init__(self, options: Options) -> None:
        """`options` are for the jobs that are chosen on the page."""
        self.options = options
        self.jobs: dict[str, SharedJob] = {}

    def add(self, job: SharedJob) -> SharedJob:
        """One that is there already keeps its options."""
        job = self.jobs[job.id] = self.jobs.pop(job.id, job)
        for old in list(self.jobs.values())[:-_HELD]:
            old.release()
        return job

    def choose(self, path: Path, watch: bool) -> SharedJob:
        return self.add(SharedJob(path, self.options, watch))

    def example(self) -> SharedJob:
        """The user's own copy, in which earlier work stays."""
        folder = user_dir() / "Example job"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for file in _EXAMPLE.iterdir():
                if not (folder / file.name).exists():
                    shutil.copyfile(file, folder / file.name)
        except OSError as error:
            raise ApeqeError(f"{folder}: cannot be written: {error.strerror}") from None
        return self.choose(folder, watch=False)
