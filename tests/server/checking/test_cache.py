"""The model's answers outlast the process."""

import pytest

from tests.server.texts import long_po, po, target

HOME = po(("A home", "Ein Haus"))


def test_a_job_is_reopened_before_the_model_has_loaded(client, launch, scripted_command, script):
    first = client.open(long_po(60)).diagnostics()
    script.set("hold-load")
    second = launch(scripted_command)
    second.initialize()
    buffer = second.open(long_po(60))
    assert buffer.diagnostics() == first
    buffer.apply(buffer.action(target(7), "Change “Haus” to “Heim”"))
    buffer.status("loading", checked=59)
    script.clear("hold-load")
    buffer.status()
    assert script.scored()[60:] == [target(7).replace("Haus", "Heim")]


@pytest.mark.parametrize("project", ["cache = false", "cache = "])
def test_a_project_that_forbids_it_or_may_leaves_nothing(client, tmp_path, user_dir, project):
    (tmp_path / "apeqe.toml").write_text(project)
    assert client.open(HOME, (tmp_path / "de.po").as_uri()).underlined() == ["Haus"]
    assert list(user_dir.iterdir()) == []


def test_the_flag_switches_it_off_and_a_setting_on(launch, scripted_command, user_dir):
    client = launch([*scripted_command, "--no-cache"])
    client.initialize()
    client.open(HOME).status()
    assert list(user_dir.iterdir()) == []
    client.notify("workspace/didChangeConfiguration", {"settings": {"apeqe": {"cache": True}}})
    client.open(po(("Save", "Sparen")), "file:///next.po").status()
    assert list((user_dir / "cache").iterdir())
