from apeqe_core.formats import open_file
from apeqe_core.memory import open_memory, places
from apeqe_core.settings import Settings
from tests.memory.teaching import DRIVES, memory_of, teach
from tests.scripted import replacing, review_of
from tests.terminal.command import errors, po, report, run, write

DRIVE, SAVE = ("No drive", "Ohne Fahrt"), ("Save", "Sparen")
LANGUAGES = ("--source-lang", "en", "--target-lang", "de")


def post_edits(*arguments):
    _, files = report(*arguments)
    return [segment["post_edit"] for file in files for segment in file["segments"]]


def kinds(*arguments):
    _, files = report(*arguments)
    return [[f["kind"] for s in file["segments"] for f in s["findings"]] for file in files]


def test_each_file_follows_its_own_project_and_flags_outrank_it(tmp_path):
    write(tmp_path / "acme" / "apeqe.toml", 'memory = "acme"')
    for folder in ("acme/sub", "other"):
        write(tmp_path / folder / "de.po", po(("No drive", "Ohne Reise")))
    rows = "".join("\t".join(triple).replace("Fahrt", "Reise") + "\n" for triple in DRIVES)
    job = write(tmp_path / "acme" / "job.txt", rows)
    assert "into the memory acme" in run("learn", job, *LANGUAGES).stdout
    assert post_edits(tmp_path) == ["Ohne Laufwerk", "Ohne Reise"]
    assert post_edits(tmp_path, "--memory", "acme") == ["Ohne Laufwerk"] * 2
    assert post_edits(tmp_path, "--no-memory") == ["Ohne Reise"] * 2


def test_a_projects_glossary_is_obeyed_and_not_checked_as_a_job(tmp_path):
    teach(open_memory(Settings(memory="default")), *DRIVES)
    write(tmp_path / "job" / "de.po", po(DRIVE))
    write(tmp_path / "job" / "terms.csv", "en,de\ndrive,Datenträger\n")
    write(tmp_path / "job" / "apeqe.toml", 'glossary = "terms.csv"\nmemory = "default"')
    ((*found,),) = kinds(tmp_path / "job")
    assert "term" in found
    approving = write(tmp_path / "other.csv", "en,de\ndrive,Fahrt\n")
    assert kinds(tmp_path / "job" / "de.po", "--glossary", approving) == [[]]


def test_a_broken_project_file_does_not_stop_other_projects(tmp_path):
    write(tmp_path / "a" / "apeqe.toml", "sensitivity = 3")
    done = run("check", *(write(tmp_path / name / "de.po", po(SAVE)) for name in "ab"))
    (error,) = errors(done)
    assert "apeqe.toml: sensitivity must be" in error
    assert (done.returncode, "Checked 1 segment" in done.stdout) == (2, True)


def test_without_its_glossary_or_memory_a_file_is_checked_but_not_fixed(tmp_path, user_dir):
    path = write(tmp_path / "de.po", po(SAVE))
    write(user_dir / "memory" / "old.sqlite", "no database" * 100)
    faults = {"gone.tbx": ("--glossary", tmp_path / "gone.tbx"), "old.sqlite": ("--memory", "old")}
    for name, options in faults.items():
        checked, fixed = run("check", path, *options), run("fix", path, *options)
        assert "[[Sparen]]" in checked.stdout
        for done in (checked, fixed):
            (error,) = errors(done)
            assert (done.returncode, name in error) == (2, True)
    assert path.read_text() == po(SAVE)


def test_a_dismissed_finding_stays_away_until_dismissals_are_forgotten(tmp_path, monkeypatch):
    path = write(tmp_path / "de.po", po(SAVE))
    document = open_file(path).document
    (segment,) = document.segments
    (finding,) = review_of(segment.pair, replacing("Sparen", "Speichern")).findings
    memory_of(path).dismiss(segment.pair, finding, places(path, document)[segment.id])
    write(path, po(("Open", "Öffnen"), SAVE))
    assert kinds(path) == [[]]
    monkeypatch.chdir(tmp_path)
    assert "Erased 1 dismissal" in run("memory", "forget", "--dismissals").stdout
    assert kinds(path) == [["word"]]


def test_checking_leaves_only_the_cache_in_the_users_folder(tmp_path, user_dir):
    assert kinds(write(tmp_path / "de.po", po(SAVE))) == [["word"]]
    assert [path.name for path in user_dir.iterdir()] == ["cache"]


def test_one_clients_text_never_reaches_another_unless_they_are_joined(tmp_path):
    rows = "".join("\t".join(triple).replace("Laufwerk", "AcmeDisk") + "\n" for triple in DRIVES)
    job = write(tmp_path / "a" / "job.txt", rows)
    ours, theirs = (write(tmp_path / client / "de.po", po(DRIVE)) for client in "ab")
    assert f"into the memory {memory_of(ours).name}:" in run("learn", job, *LANGUAGES).stdout
    write(tmp_path / "apeqe.toml", 'sensitivity = "normal"')
    assert ["AcmeDisk" in text for text in post_edits(ours, theirs)] == [True, False]
    assert post_edits(theirs, "--memory", memory_of(ours).name) == ["Ohne AcmeDisk"]


def test_the_memory_default_is_used_only_when_asked_for_and_the_list_says_how(tmp_path):
    teach(open_memory(Settings(memory="default")), *DRIVES)
    path = write(tmp_path / "de.po", po(("No drive", "Fahrt fehlt")))
    assert "memory" not in kinds(path)[0]
    assert "memory" in kinds(path, "--memory", "default")[0]
    listed = run("memory", "list").stdout
    assert "default: 3 segments" in listed
    assert "--memory default" in listed


def test_learning_in_a_downloads_folder_says_that_no_other_file_gains(tmp_path):
    job = write(tmp_path / "Downloads" / "job.txt", "\t".join(DRIVES[0]))
    assert "serves no other file" in run("learn", job, *LANGUAGES).stderr
    assert "memory" not in kinds(write(job.with_name("de.po"), po(DRIVES[0][:2])))[0]
