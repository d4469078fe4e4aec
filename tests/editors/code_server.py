"""A real VS Code with the packaged extension, and its window as a user finds their way round it."""

import json
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import FrameLocator, Locator, Page, expect

EXTENSION = Path(__file__).parents[2] / "editor_clients" / "vscode"
QUIET = {
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "files.autoSave": "off",
    "files.readonlyInclude": {"**/readonly.*": True},
    "git.enabled": False,
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "workbench.enableExperiments": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    "editor.wordWrap": "on",
}


def write_settings(path: Path, settings: dict) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings))


@contextmanager
def code_server(home: Path) -> Iterator[str]:
    """Yields its address. It has `home` to itself, and does not find `apeqe-lsp` on PATH."""
    program = shutil.which("code-server")
    assert program, "code-server must be on PATH"
    package = ["npm", "run", "package", "--", "--out", home / "apeqe.vsix"]
    subprocess.run(package, cwd=EXTENSION, check=True)
    write_settings(home / "User" / "settings.json", QUIET)
    others = [folder for folder in os.get_exec_path() if not Path(folder, "apeqe-lsp").exists()]
    environment = os.environ | {
        # The program's folder has its own Node.
        "PATH": os.pathsep.join([str(home / "tools"), str(Path(program).parent), *others]),
        "HOME": str(home),
        "XDG_BIN_HOME": str(home / "bin"),
        "XDG_CONFIG_HOME": str(home),
        "XDG_DATA_HOME": str(home),
        "EXTENSIONS_GALLERY": "{}",
    }
    command = [program, "--user-data-dir", home, "--disable-telemetry", "--disable-update-check"]
    command += ["--extensions-dir", home / "extensions"]
    install = ["--install-extension", home / "apeqe.vsix"]
    subprocess.run([*command, *install], env=environment, check=True)
    serve = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-workspace-trust"]
    with subprocess.Popen(
        [*command, *serve, "--disable-proxy"],
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            lines = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in process.stdout)
            yield next(filter(None, lines))[0]
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@dataclass
class Window:
    page: Page
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / "job"

    @property
    def status(self) -> Locator:
        return self.page.locator('[id="apeqe.apeqe.status"]')

    @property
    def view(self) -> FrameLocator:
        return self.page.frame_locator("iframe.webview:visible").frame_locator("#active-frame")

    @property
    def field(self) -> Locator:
        return self.view.get_by_role("textbox")

    @property
    def toasts(self) -> Locator:
        return self.page.locator(".notifications-toasts")

    @property
    def unsaved(self) -> Locator:
        return self.page.locator(".tab.active.dirty")

    def configure(self, **settings: object) -> None:
        named = {f"apeqe.{key}": value for key, value in settings.items()}
        write_settings(self.home / "Machine" / "settings.json", named)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def open(self, name: str) -> None:
        self.page.get_by_role("treeitem", name=name).dblclick()
        expect(self.page.locator(".tab.active")).to_contain_text(name)

    def add(self, name: str, text: str | bytes) -> None:
        """Writes a file, and opens it as the only one."""
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        if self.page.locator(".tab.dirty").count():  # Left by a test that failed.
            self.run("File: Save All Files")
            expect(self.page.locator(".tab.dirty")).to_have_count(0)
        self.run("View: Close All Editors")
        expect(self.page.locator(".tab")).to_have_count(0)
        self.open(name)

    def run(self, command: str) -> None:
        self.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{command}")
        self.page.locator(".quick-input-list .monaco-list-row", has_text=command).first.click()

    def open_view(self) -> None:
        self.page.get_by_role("button", name="Open the Bilingual View").click()
        self.field.click()

    def target(self, number: int) -> Locator:
        return self.view.locator(f'.row[data-number="{number}"] .target > .text')

    def type(self, text: str) -> None:
        self.page.keyboard.type(text)

    def quick_fixes(self) -> Locator:
        """Opens the menu at the cursor, once the light bulb says that there is one."""
        expect(self.page.locator('.monaco-editor [class*="lightbulb" i]').first).to_be_visible()
        self.press("Control+.")
        return self.page.locator(".action-widget .monaco-list-row.action")

    def save(self, name: str, encoding: str = "utf-8") -> str:
        expect(self.unsaved).to_be_visible()
        self.press("Control+s")
        expect(self.unsaved).to_be_hidden()
        return (self.folder / name).read_text(encoding=encoding)
