import * as vscode from "vscode";
import { activeUri, isCandidate } from "./files";
import { TROUBLE } from "./help";
import type { Server } from "./server";

interface Status {
  uri: string;
  state:
    | "checking"
    | "ready"
    | "loading"
    | "downloading"
    | "modelMissing"
    | "noModel"
    | "modelFailed"
    | "unreadable"
    | "notBilingual";
  message: string;
  checked: number;
  total: number;
  findings: number;
}

interface Look {
  text: string;
  tooltip: string;
  command: string;
}

const PROBLEMS = "workbench.actions.view.problems";
const DOWNLOAD = "apeqe.downloadModel";
export const HELP = "apeqe.help";

function lookOf({ state, message, checked, total, findings }: Status): Look | undefined {
  const look = (icon: string, note: string, command = PROBLEMS): Look => ({
    text: `$(${icon}) apeqe: ${findings} to review${note && `, ${note}`}`,
    tooltip: message,
    command,
  });
  switch (state) {
    case "ready":
      return look(findings ? "checklist" : "check", "");
    case "checking":
      return look("sync~spin", `${checked} of ${total} checked`);
    case "loading":
    case "downloading":
      return look("sync~spin", `${state} the model`);
    case "modelMissing":
      return look("cloud-download", "download the model", DOWNLOAD);
    case "modelFailed":
      return look("warning", "the model failed", DOWNLOAD);
    case "noModel":
      return look("info", "rules only");
    case "unreadable":
      return look("warning", "not all readable");
    case "notBilingual":
      return undefined;
  }
}

/** Tells how far the active file has been checked. */
export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );
  private readonly statuses = new Map<string, Status>();
  readonly disposables: { dispose(): unknown }[];

  constructor(private readonly server: Server) {
    this.item.name = "apeqe";
    this.disposables = [
      this.item,
      server.onNotification(({ method, params }) => {
        if (method !== "apeqe/status") return;
        this.statuses.set(params.uri, params as Status);
        this.update();
      }),
      server.onState((state) => {
        if (state !== "running") this.statuses.clear();
        this.update();
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
      vscode.window.tabGroups.onDidChangeTabs(() => this.update()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.update()),
    ];
  }

  private update() {
    const uri = activeUri()?.toString() ?? "";
    const status = this.statuses.get(uri);
    const look = status ? lookOf(status) : this.serverLook(uri);
    void vscode.commands.executeCommand("setContext", "apeqe.isBilingual", !!(status && look));
    if (!look) return this.item.hide();
    Object.assign(this.item, look).show();
  }

  private serverLook(uri: string): Look | undefined {
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri);
    if (!document || !isCandidate(document)) return undefined;
    const { state } = this.server;
    return state === "missing" || state === "stopped"
      ? { text: "$(warning) apeqe: not running", tooltip: TROUBLE[state], command: HELP }
      : { text: "$(sync~spin) apeqe: starting", tooltip: "Starting apeqe-lsp", command: PROBLEMS };
  }
}
