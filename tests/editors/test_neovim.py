"""The plugin in a headless Neovim, which reports through a JSON file."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.formats.paired.samples import SAMPLES
from tests.server import blatant
from tests.server.script import Script, command
from tests.server.texts import long_po, name, po, target, unit, xliff

PLUGIN = Path(__file__).parents[2] / "editor_clients" / "neovim"
PRELUDE = """
seen = { notices = {} }
vim.notify = function(message) table.insert(seen.notices, message) end
function await(condition) assert(vim.wait(240000, condition, 20), "timed out") end
function await_state(state)
  await(function()
    local status = vim.b.apeqe_status
    local version = vim.lsp.util.buf_versions[vim.api.nvim_get_current_buf()]
    return status and status.state == state and status.version == version
  end)
end
function after_change(action)
  local tick = vim.b.changedtick
  action()
  await(function() return vim.b.changedtick ~= tick end)
end
"""


@pytest.fixture
def neovim(tmp_path, editor_env):
    def run(steps: str, server: list[str] | None = None) -> dict:
        setup = f"vim.lsp.config('apeqe', {{ cmd = vim.json.decode([=[{json.dumps(server)}]=]) }})"
        (tmp_path / "steps.lua").write_text(
            f"{PRELUDE}\n{setup if server else ''}\n{steps}\n"
            "vim.fn.writefile({ vim.json.encode(seen) }, 'seen.json')",
            encoding="utf-8",
        )
        install = f"lua vim.opt.runtimepath:prepend([=[{PLUGIN}]=])"
        ran = subprocess.run(
            ["nvim", "--headless", "--cmd", install, "-S", "steps.lua", "-c", "qa!"],
            cwd=tmp_path,
            env=editor_env,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert "Error" not in ran.stderr, ran.stderr
        return json.loads((tmp_path / "seen.json").read_text(encoding="utf-8"))

    return run


def test_the_shipped_model_underlines_the_right_word_and_its_fix_applies(
    neovim, tmp_path, model_dir
):
    text = xliff(unit(blatant.SOURCE, blatant.TARGET))
    (tmp_path / "job.sdlxliff").write_text(text, encoding="utf-8")
    seen = neovim(f"""
        vim.cmd.edit("job.sdlxliff")
        await_state("ready")
        local function text_of(found)
          return vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
        end
        seen.underlined = vim.tbl_map(text_of, vim.diagnostic.get(0))
        local wrong = vim.iter(vim.diagnostic.get(0)):find(function(found)
          return text_of(found) == "{blatant.WORD}"
        end)
        vim.api.nvim_win_set_cursor(0, {{ wrong.lnum + 1, wrong.col }})
        vim.ui.select = function(fixes, _, choose) choose(fixes[1]) end
        after_change(vim.lsp.buf.code_action)
        seen.lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)
    """)
    assert blatant.WORD in seen["underlined"]
    assert seen["lines"] == text.replace(blatant.WORD, blatant.RIGHT_WORD).splitlines()
    assert seen["notices"] == []


def test_the_cursor_the_commands_and_the_status_line(neovim, tmp_path):
    script = Script(tmp_path)
    script.set("missing")
    (tmp_path / "apeqe.toml").write_text('memory = "acme"')
    entry = f'{name(40)}"\nmsgstr "{target(40)}'
    broken = f'{name(40)} {{user}}"\nmsgstr "{target(40)} {{User}}'
    (tmp_path / "de.po").write_text(long_po(60).replace(entry, broken))
    seen = neovim(
        f"""
        vim.ui.select = function(_, _, choose) choose(nil) end
        vim.fn.inputlist = function() return 0 end
        vim.cmd.edit("de.po")
        await_state("modelMissing")
        seen.missing = require("apeqe").status()
        vim.fn.search("Haus {name(40)}")
        vim.cmd.doautocmd("CursorMoved") -- A script never lets Neovim idle, which is when it fires.
        vim.cmd.ApeqeDownloadModel()
        await_state("ready")
        after_change(vim.cmd.ApeqeFixSegment)
        await(function() return #vim.diagnostic.get(0) == 60 end)
        await_state("ready")
        seen.line, seen.ready = vim.api.nvim_get_current_line(), require("apeqe").status()
        """,
        command(tmp_path),
    )
    assert script.scored()[0].startswith(target(40))
    assert seen["line"] == f'msgstr "{target(40)} {{user}}"'
    assert seen["missing"] == "apeqe: 1 to review, rules only, see :ApeqeDownloadModel, memory acme"
    assert seen["ready"] == "apeqe: 60 to review, memory acme"


def test_writing_teaches_a_correction_and_a_finding_can_be_dismissed(neovim, tmp_path):
    (tmp_path / "apeqe.toml").write_text('sensitivity = "high"')
    entries = [(f"{now}open the folder", f"{now}Öffnen Sie den Falter") for now in ("", "OK, ")]
    (tmp_path / "de.po").write_text(po(*entries, ("Perhaps", "Vielleicht")), encoding="utf-8")
    seen = neovim(
        """
        vim.cmd.edit("de.po")
        await(function() return #vim.diagnostic.get(0) == 1 end)
        vim.fn.search("Falter")
        vim.cmd("substitute/Falter/Ordner/ | write")
        await(function() return #vim.diagnostic.get(0) == 2 end)
        vim.fn.search("Vielleicht")
        vim.ui.select = function(actions, _, choose) choose(actions[#actions]) end
        vim.lsp.buf.code_action()
        await(function() return #vim.diagnostic.get(0) == 1 end)
        seen.left = vim.diagnostic.get(0)[1].code
        """,
        command(tmp_path),
    )
    assert seen["left"] == "memory"


def test_files_are_checked_whatever_their_case_or_first_line(neovim, tmp_path):
    message = "<message><source>A home</source><translation>Ein Haus</translation></message>"
    files = {
        "DE.PO": po(("A home", "Ein Haus")),
        "A.XLF": xliff(unit("A home", "Ein Haus")),
        "b.Csv": "en,de\nA home,Ein Haus\n",
        "de.ts": f'<!-- A licence -->\n<TS language="de"><context>{message}</context></TS>',
    }
    for file, text in {**files, "code.ts": "<T>(x: T) => x;"}.items():
        (tmp_path / file).write_text(text)
    seen = neovim(
        f"""
        for _, file in ipairs(vim.json.decode([=[{json.dumps(list(files))}]=])) do
          vim.cmd.edit(file)
          await_state("ready")
          seen[file] = #vim.diagnostic.get(0)
        end
        vim.cmd.edit("code.ts")
        seen.filetype = vim.bo.filetype
        """,
        command(tmp_path),
    )
    assert seen == {**dict.fromkeys(files, 1), "filetype": "typescript", "notices": []}


def test_a_missing_server_is_named_but_only_for_translations(neovim, tmp_path):
    (tmp_path / "pom.xml").write_text("<project/>")
    (tmp_path / "de.po").write_text(po(("A home", "Ein Haus")))
    seen = neovim(
        """
        vim.cmd.edit("pom.xml")
        seen.for_xml = #seen.notices
        vim.cmd.edit("de.po")
        """,
        ["no-such-apeqe-lsp"],
    )
    assert seen["for_xml"] == 0
    assert seen["notices"][0].startswith("apeqe: cannot run no-such-apeqe-lsp")


def test_resource_files_and_subtitles_are_checked_and_other_json_starts_no_server(neovim, tmp_path):
    paths = [str(each.written(tmp_path / name)) for name, each in SAMPLES.items()]
    (tmp_path / "package.json").write_text("{}")
    seen = neovim(
        f"""
        vim.cmd.edit("package.json")
        seen.is_candidate = require("apeqe").may_be_bilingual(0)
        for _, path in ipairs(vim.json.decode([=[{json.dumps(paths)}]=])) do
          vim.cmd.edit(path)
          await_state("ready")
          seen[path] = vim.iter(vim.diagnostic.get(0)):any(function(found)
            return vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col) == "Haus"
          end)
        end
        """,
        command(tmp_path),
    )
    assert seen == {**dict.fromkeys(paths, True), "is_candidate": False, "notices": []}
