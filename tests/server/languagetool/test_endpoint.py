"""The endpoint for OmegaT, asked as OmegaT's LanguageTool bridge asks."""

import http.client
import itertools
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

from apeqe_core.memory import open_memory
from apeqe_core.pairs import Pair
from apeqe_core.settings import Settings
from tests.memory.teaching import memory_of
from tests.server import blatant
from tests.server.client import PATIENCE

FORM = {"Content-Type": "application/x-www-form-urlencoded", "User-Agent": "OmegaT-6.0.0"}
PROBE = "text=Test&language=en-US&disabledCategories=FOO"


@dataclass
class Endpoint:
    port: int
    log: Path

    def send(self, method: str, path: str, body: str = "", **headers: str) -> tuple[int, str]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body or None, FORM | headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def check(self, source: str, text: str, language: str = "de-DE", **more: str) -> list[dict]:
        form = {"text": text, "language": language, "srctext": source, "motherTongue": "en-US"}
        filters = {"disabledCategories": "SPELL,TYPOS", "disabledRules": "", "enabledRules": ""}
        status, body = self.send("POST", "/v2/check", urlencode(form | filters | more))
        assert status == 200
        assert json.loads(body)["software"]["apiVersion"] == "1"
        return json.loads(body)["matches"]

    def settled(self, source: str, text: str) -> list[dict]:
        """Asks again, as OmegaT does when the translator returns, until the model has loaded."""
        for _ in range(PATIENCE * 10):
            if "APEQE_PENDING" not in rules(matches := self.check(source, text)):
                return matches
            time.sleep(0.1)
        raise AssertionError("the model never answered")


@pytest.fixture
def serve(scripted_command, tmp_path):
    processes = []

    def start(deadline: float = PATIENCE, command: list[str] = scripted_command) -> Endpoint:
        options = ["--languagetool", "--port", "0", "--deadline", str(deadline)]
        with (log := tmp_path / "log").open("w") as stderr:
            process = subprocess.Popen(
                [*command, *options], stdout=subprocess.PIPE, stderr=stderr, cwd=tmp_path
            )
        processes.append(process)
        address = urlsplit(process.stdout.readline().decode().strip())
        assert (address.hostname, address.path) == ("127.0.0.1", "/v2/check"), log.read_text()
        return Endpoint(address.port, log)

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def rules(matches: list[dict]) -> list[str]:
    return [match["rule"]["id"] for match in matches]


def marked(text: str, match: dict) -> str:
    units = text.encode("utf-16-le")
    return units[2 * match["offset"] : 2 * (match["offset"] + match["length"])].decode("utf-16-le")


def test_omegats_sequence_with_the_shipped_model(serve, forked_command, model_dir):
    endpoint = serve(command=forked_command)
    status, body = endpoint.send("POST", "/v2/check", PROBE)
    assert (status, json.loads(body)["matches"]) == (200, [])
    status, body = endpoint.send("GET", "/v2/languages")
    assert status == 200
    offered = {(language["code"], language["longCode"]) for language in json.loads(body)}
    assert {("en", "en-US"), ("de", "de-DE"), ("de", "de"), ("fi", "fi")} <= offered
    matches = endpoint.settled(blatant.SOURCE, blatant.TARGET)
    (match,) = [match for match in matches if marked(blatant.TARGET, match) == blatant.WORD]
    assert f"Change “{blatant.WORD}” to “{blatant.RIGHT_WORD}”" in match["message"]
    assert match["rule"] == {"id": "APEQE_WORD", "description": "apeqe: word"}


def test_the_message_is_escaped_for_omegats_html(serve):
    word, tag = serve().settled("A 😋 drive<x0/>", text := "Eine 😋 Fahrt")
    assert marked(text, word) == "Fahrt"
    assert word["message"].endswith("Change “Fahrt” to “R&amp;D-Laufwerk”")
    assert "&lt;x0" in tag["message"]


def test_a_slow_model_does_not_hold_omegat_up_nor_look_like_a_clean_segment(serve, script):
    script.set("hold-underline")
    endpoint = serve(deadline=0.2)
    pair = ("The home has 3 doors", "Das Haus hat 4 Türen")
    endpoint.check(*pair)
    script.wait_for("held")
    assert rules(endpoint.check(*pair)) == ["APEQE_PENDING", "APEQE_NUMBER"]
    script.clear("hold-underline")
    script.wait_for("suggest")
    assert rules(endpoint.settled(*pair)) == ["APEQE_WORD", "APEQE_NUMBER"]
    assert script.scored() == [pair[1]]


def test_work_on_an_earlier_text_stops_when_another_arrives(serve, script):
    script.set("hold-Hau")
    endpoint = serve(deadline=0.2)
    endpoint.check("A home", "Ein Hau")
    script.wait_for("held")
    assert rules(endpoint.settled("A home", "Ein Haus")) == ["APEQE_WORD"]
    assert script.events("stopped") == [["stopped", "Ein Hau"]]


def test_segments_that_omegat_has_gone_past_are_finished_for_its_return(serve, script):
    script.set("hold-load")
    endpoint = serve(deadline=0.2)
    pairs = [(f"Home {letter}", f"Haus {letter}") for letter in "ABC"]
    assert all("APEQE_PENDING" in rules(endpoint.check(*pair)) for pair in pairs)
    script.clear("hold-load")
    suggested, batches = set(), itertools.count(1)
    while len(suggested) < len(pairs):
        suggested.update(script.wait_for("suggest", next(batches)))
    script.set("hold-underline", "hold-suggest")
    assert all(rules(endpoint.settled(*pair)) == ["APEQE_WORD"] for pair in pairs)


def test_a_slow_segment_gives_way_to_the_next_and_is_taken_up_again(serve, script):
    script.set("hold-Langsam")
    endpoint = serve(deadline=0.2)
    endpoint.check("Slow", "Langsam")
    script.wait_for("held")
    assert rules(endpoint.settled("A home", "Ein Haus")) == ["APEQE_WORD"]
    script.clear("hold-Langsam")
    assert script.wait_for("underline", 2) == ["Langsam"]


def test_the_first_answer_waits_for_a_model_that_loads_in_time(serve, script):
    script.set("hold-load")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(serve().check, "A home", "Ein Haus")
        script.wait_for("held")
        assert not wait([answer], timeout=0.3).done
        script.clear("hold-load")
        assert rules(answer.result()) == ["APEQE_WORD"]


def test_without_a_model_the_rules_answer_and_the_terminal_says_why_once(serve, script):
    script.set("missing")
    endpoint = serve()
    for language in ("de", "fi", "de", "fi"):
        (match,) = endpoint.check("Open 3 doors", text := "Türen öffnen", language)
        assert marked(text, match) == "öffnen"
    assert endpoint.check("Open 3 doors", text, disabledRules="X,APEQE_NUMBER") == []
    _, missing, no_model = endpoint.log.read_text().splitlines()
    assert missing.endswith("Run: apeqe models install scripted")
    assert "no model for en-US to fi" in no_model
    assert script.events("download") == []


def test_the_glossary_and_the_memory_of_the_current_folder_are_used(serve, tmp_path):
    (tmp_path / "apeqe.toml").write_text('glossary = "terms.csv"\nmemory = "acme"')
    (tmp_path / "terms.csv").write_text("en,de\nnow,sofort\n")
    with closing(open_memory(Settings(memory="acme"))) as memory:
        mt = Pair("Open the folder.", "Öffnen Sie den Falter.", "en", "de")
        memory.learn(mt, "Öffnen Sie den Ordner.")
    matches = serve().settled("Open the folder now.", "Öffnen Sie den Falter jetzt.")
    messages = {match["rule"]["id"]: match["message"] for match in matches}
    assert "Change “Falter” to “Ordner”" in messages.pop("APEQE_MEMORY")
    assert "sofort" in messages.pop("APEQE_TERM")
    assert not messages


def test_web_pages_and_bad_requests_are_refused(serve, tmp_path):
    endpoint = serve()
    refused = [
        endpoint.send("POST", "/v2/check", PROBE, Origin="http://example.invalid"),
        endpoint.send("GET", "/v2/languages", Host=f"example.invalid:{endpoint.port}"),
        endpoint.send("GET", "/v2/check?text=Geheim"),
        endpoint.send("POST", "/v2/check", "text=Geheim"),
        endpoint.send("POST", "/v2/check", "text=%FF&language=de"),
        endpoint.send("POST", "/v2/check", **{"Content-Length": "-1"}),
        endpoint.send("POST", "/v2/check", **{"Content-Length": "99000000"}),
    ]
    assert [status for status, _ in refused] == [403, 403, 404, 400, 400, 400, 413]
    assert endpoint.send("POST", "/v2/check", PROBE, Host=f"localhost:{endpoint.port}")[0] == 200
    assert endpoint.log.read_text() == f"apeqe-lsp: The memory is {memory_of(tmp_path).name}.\n"


def test_a_port_that_is_taken_gets_one_line(serve, forked_command):
    options = ["--languagetool", "--port", str(port := serve().port)]
    run = subprocess.run([*forked_command, *options], capture_output=True, text=True)
    assert run.returncode == 2
    (line,) = run.stderr.splitlines()
    assert line.startswith(f"apeqe-lsp: cannot listen on port {port}")
