import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.models import backbone_folder, download_backbone, install_backbone, missing_bytes
from tests.models.hub import BACKBONE, FILES, TOTAL, write_backbone


def installed():
    folder = backbone_folder(BACKBONE)
    return {path.name: path.read_bytes() for path in folder.iterdir()} if folder.exists() else None


def test_a_download_reports_progress_and_happens_once(hub):
    assert missing_bytes(BACKBONE) == TOTAL
    steps = []
    download_backbone(BACKBONE, lambda *step: steps.append(step))
    download_backbone(BACKBONE)
    assert installed() == FILES
    assert missing_bytes(BACKBONE) == 0
    assert steps == sorted(steps)
    assert steps[-1] == (TOTAL, TOTAL)
    assert [path for path, _ in hub.requests] == [f"/acme/tiny/resolve/v1/{name}" for name in FILES]


def test_a_request_says_nothing_about_the_user(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    download_backbone(BACKBONE)
    _, headers = hub.requests[0]
    assert set(headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}
    assert headers["User-Agent"] == "apeqe"


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (407, "the proxy wants a user name and password"),
        (404, "answered with HTTP 404"),
        ("stops", "weights.bin stopped after 512,000 of 1,024,000 bytes"),
        ("hangs", "did not answer in time"),
        ("corrupt", "wrong checksum"),
        ("longer", "larger than the manifest says"),
    ],
)
def test_a_fault_is_named_installs_nothing_and_does_not_last(hub, monkeypatch, fault, says):
    hub.fault = fault
    with monkeypatch.context() as patch, pytest.raises(ModelError) as raised:
        patch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "2" if fault == "hangs" else "60")
        download_backbone(BACKBONE)
    assert says in str(raised.value)
    assert "apeqe models install --from FOLDER" in str(raised.value)
    assert "\n" not in str(raised.value)
    assert installed() is None
    hub.fault = None
    download_backbone(BACKBONE)
    assert installed() == FILES


@pytest.mark.parametrize("fault", [None, "no ranges"])
def test_a_download_goes_on_where_it_stopped(hub, fault):
    hub.fault = "stops"
    with pytest.raises(ModelError):
        download_backbone(BACKBONE)
    hub.fault, hub.requests = fault, []
    download_backbone(BACKBONE)
    assert [headers["Range"] for _, headers in hub.requests] == ["bytes=512000-"]
    assert installed() == FILES


@pytest.mark.parametrize("fault", ["busy once", "stops once"])
def test_a_passing_fault_is_overcome_unasked_and_in_silence(hub, capfd, fault):
    hub.fault = fault
    download_backbone(BACKBONE)
    assert (installed(), len(hub.requests)) == (FILES, len(FILES) + 1)
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr("apeqe_core.models.hub.time.sleep", seconds.append)
    return seconds


def test_a_download_waits_as_long_as_a_rate_limit_asks(hub, waits):
    date = formatdate(time.time() + 100, usegmt=True)
    hub.limits = [{}, {"Retry-After": "soon"}, {"Retry-After": "30"}, {"Retry-After": date}]
    hub.limits.append({"RateLimit": '"resolvers";r=0;t=280'})
    download_backbone(BACKBONE)
    assert (installed(), waits) == (FILES, [1, 2, 30, pytest.approx(90, abs=10), 280])


@pytest.mark.parametrize(
    ("limits", "says", "waited"),
    [([{}] * 9, "for now", 63), ([{"Retry-After": "7200"}], "for 120 minutes more", 0)],
)
def test_a_rate_limit_that_lasts_is_named(hub, waits, limits, says, waited):
    hub.limits = limits
    with pytest.raises(ModelError, match=f"limits this network's downloads {says}"):
        download_backbone(BACKBONE)
    assert sum(waits) == waited


def test_a_closed_port_is_named(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelError, match=r"the connection to 127\.0\.0\.1 failed \(.*refused"):
        download_backbone(BACKBONE)


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "ALL_PROXY"])
def test_the_proxy_is_used(hub, monkeypatch, variable):
    monkeypatch.setenv(variable, hub.address)
    download_backbone(BACKBONE)
    assert hub.requests[0][0] == f"{hub.address}/acme/tiny/resolve/v1/config.json"


def test_a_socks_proxy_is_named_unless_the_host_is_exempt(hub, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", hub.address.replace("http", "socks5"))
    with pytest.raises(ModelError, match="SOCKS proxies are not supported"):
        download_backbone(BACKBONE)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    download_backbone(BACKBONE)
    assert hub.requests[0][0] == "/acme/tiny/resolve/v1/config.json"


def test_a_redirect_keeps_the_range_and_the_protocol(hub):
    hub.files["moved"], hub.redirects["weights.bin"] = FILES["weights.bin"], "/moved"
    hub.fault = "stops"
    with pytest.raises(ModelError, match="stopped after"):
        download_backbone(BACKBONE)
    hub.fault, hub.redirects["weights.bin"] = None, hub.address.replace("http", "ftp")
    with pytest.raises(ModelError, match="redirects to an unsafe ftp://"):
        download_backbone(BACKBONE)
    hub.redirects["weights.bin"] = "/moved"
    download_backbone(BACKBONE)
    path, headers = hub.requests[-1]
    assert (path, headers["Range"], installed()) == ("/moved", "bytes=512000-", FILES)


def test_the_remains_of_another_version_do_no_harm(hub):
    remains = backbone_folder(BACKBONE).with_name(".acme--tiny.part")
    remains.mkdir(parents=True)
    for name in ("weights.bin", "old.bin"):
        (remains / name).write_text("other")
    download_backbone(BACKBONE)
    assert installed() == FILES


def test_a_proxy_that_refuses_the_tunnel(hub, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", hub.address.replace("//", "//anna:made-up@"))
    monkeypatch.setenv("HF_ENDPOINT", hub.address.replace("http", "https"))
    with pytest.raises(ModelError, match="the proxy wants a user name") as raised:
        download_backbone(BACKBONE)
    assert "made-up" not in str(raised.value)


@pytest.mark.parametrize(("name", "value"), [("HF_HUB_OFFLINE", "1"), ("HF_ENDPOINT", "mirror")])
def test_settings_that_forbid_a_download(hub, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ModelError, match=name):
        download_backbone(BACKBONE)
    assert hub.requests == []


def test_downloads_at_the_same_time_fetch_each_file_once(hub):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(download_backbone, [BACKBONE] * 4))
    assert installed() == FILES
    assert len(hub.requests) == len(FILES)


def test_a_download_can_be_stopped(hub):
    with pytest.raises(Stopped):
        download_backbone(BACKBONE, should_stop=lambda: bool(hub.requests))
    assert installed() is None


def test_a_model_folder_that_cannot_be_written(hub, tmp_path):
    (tmp_path / "models").write_text("a file")
    with pytest.raises(ModelError, match="cannot write to"):
        download_backbone(BACKBONE)


def test_local_files_are_checked_and_installed(hub, tmp_path):
    folder = write_backbone(tmp_path / "stick")
    install_backbone(BACKBONE, folder)
    (folder / "config.json").write_text("[]")
    with pytest.raises(ModelError, match=r"config\.json is damaged"):
        install_backbone(BACKBONE, folder)
    assert installed() == FILES
    assert hub.requests == []
