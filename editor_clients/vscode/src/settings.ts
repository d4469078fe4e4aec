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

export function serverPath(): string {
  return vscode.workspace.getConfiguration().get<string>(SERVER_PATH) || "apeqe-lsp";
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
