"""Runs `apeqe` as a process."""

import json
import os
import subprocess
from pathlib import Path

from tests.forking import forked, installed

APEQE = [installed("apeqe")]
FORKED = forked(*APEQE)
"""The same command, without the second that its imports take."""
SCRIPTED = forked(Path(__file__).with_name("scripted_model.py"))
"""The same command, with a model that knows a few mistakes."""
TIMEOUT = 300


def environment(**variables):
    inherited = {k: v for k, v in os.environ.items() if "COLOR" not in k and "TTY_" not in k}
    root = str(Path(__file__).parents[2])
    return {**inherited, "PYTHONPATH": root, "PYTHONIOENCODING": "utf-8", **variables}


def run(*arguments, program=SCRIPTED, answers="", **variables):
    done = subprocess.run(
        [*program, *map(str, arguments)],
        input=answers,
        capture_output=True,
        encoding="utf-8",
        env=environment(**variables),
        timeout=TIMEOUT,
    )
    assert "Traceback" not in done.stderr
    assert "a bug in apeqe" not in done.stderr
    return done


def report(*arguments, **options):
    """The exit status of `apeqe check`, and the files of its JSON report."""
    done = run("check", *arguments, "--format", "json", **options)
    return done.returncode, json.loads(done.stdout)["files"]


def errors(done):
    return [line for line in done.stderr.splitlines() if line.startswith("error: ")]


def xliff(*files):
    """Each argument is the units of one `<file>`."""
    head = '<file original="{}" datatype="html" source-language="en" target-language="de">'
    bodies = "".join(
        f"{head.format(n)}<body>\n{units}</body></file>\n" for n, units in enumerate(files)
    )
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n{bodies}</xliff>\n'
    )


def unit(source, target, name="1", state=""):
    texts = f"<source>{source}</source><target{state}>{target}</target>"
    return f'<trans-unit id="{name}">{texts}</trans-unit>\n'


def po(*entries, language="de", charset="UTF-8"):
    """An entry is its text, or its source and its translation."""
    header = (
        f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n'
        f'"Content-Type: text/plain; charset={charset}\\n"\n'
        '"Plural-Forms: nplurals=2; plural=n != 1;\\n"\n'
    )
    texts = [e if isinstance(e, str) else 'msgid "{}"\nmsgstr "{}"\n'.format(*e) for e in entries]
    return "\n".join([header, *texts])


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path
