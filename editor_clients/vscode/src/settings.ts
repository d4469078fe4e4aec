import { homedir } from "node:os";
import * as vscode from "vscode";

const FOR_THE_SERVER = [
  "sourceLang",
  "targetLang",
  "model",
  "all",
  "sensitivity",
  "tagger",
  "device",
  "glossary",
  "memory",
  "cache",
  "noModel",
  "select",
  "ignore",
  "tm",
];

export const SERVER_PATH = "apeqe.serverPath";
export const PROGRAM = "apeqe-lsp";

/** As a shell would read it: Windows' "Copy as path" adds quotes, and `~` is the home folder. */
export function serverPath(): string {
  const written = vscode.workspace.getConfiguration().get<string>(SERVER_PATH) ?? "";
  const bare = written.trim().replace(/^(["'])(.*)\1$/, "$2");
  return bare.replace(/^(~|\$\{userHome\})(?=[/\\])/, () => homedir()) || PROGRAM;
}

/** Null for what the user has not set: a default must not outrank the project's apeqe.toml. */
export function serverSettings(): Record<string, unknown> {
  const section = vscode.workspace.getConfiguration("apeqe");
  const chosen = (key: string) => {
    const values = section.inspect(key);
    const isSet = (values?.workspaceValue ?? values?.globalValue) !== undefined;
    return isSet ? section.get(key) : null;
  };
  return Object.fromEntries(FOR_THE_SERVER.map((key) => [key, chosen(key)]));
}
