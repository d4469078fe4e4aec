/** Where `apeqe-lsp` is, and how it gets there. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import which from "which";
import { PROGRAM, serverPath } from "./settings";

/** Also where the installer puts it, which is not on the PATH of an editor that already runs. */
export async function findProgram(): Promise<string | null> {
  const named = serverPath();
  const found = await which(named, { nothrow: true });
  if (found || named !== PROGRAM) return found;
  const { UV_TOOL_BIN_DIR, XDG_BIN_HOME, XDG_DATA_HOME } = process.env;
  const folders = [
    UV_TOOL_BIN_DIR,
    XDG_BIN_HOME,
    XDG_DATA_HOME && join(XDG_DATA_HOME, "..", "bin"),
    join(homedir(), ".local", "bin"),
  ];
  const candidates = folders.flatMap((folder) => (folder ? [join(folder, PROGRAM)] : []));
  const programs = await Promise.all(candidates.map((path) => which(path, { nothrow: true })));
  return programs.find(Boolean) ?? null;
}

/** Runs apeqe's own installer, which lies in `dist` beside its wheel. True if it succeeded. */
export function install(dist: string, log: vscode.OutputChannel): Thenable<boolean> {
  const [command, ...args] =
    process.platform === "win32"
      ? ["powershell.exe", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "install.ps1"]
      : ["sh", "install.sh"];
  const options = { location: vscode.ProgressLocation.Notification, title: "Installing apeqe" };
  return vscode.window.withProgress(options, async (progress) => {
    const child = spawn(command, args, {
      cwd: dist,
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    for (const output of [child.stdout, child.stderr]) {
      output.setEncoding("utf8").on("data", (text: string) => {
        log.appendLine(text.trimEnd());
        progress.report({ message: text.trim().split("\n").at(-1) });
      });
    }
    try {
      return (await once(child, "close"))[0] === 0;
    } catch (error) {
      log.appendLine(String(error));
      return false;
    }
  });
}
