import * as vscode from "vscode";

const FOR_THE_SERVER = [
  "sourceLang",
  "targetLang",
  "model",
  "all",
  "sensitivity",
  "tagger",
  "device",
];

export const SERVER_PATH = "apeqe.serverPath";

export function serverPath(): string {
  return vscode.workspace.getConfiguration().get<string>(SERVER_PATH) || "apeqe-lsp";
}

export function serverSettings(): Record<string, unknown> {
  const section = vscode.workspace.getConfiguration("apeqe");
  return Object.fromEntries(FOR_THE_SERVER.map((key) => [key, section.get(key)]));
}
