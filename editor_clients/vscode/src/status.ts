import * as vscode from "vscode";
import { type Encodings, REOPEN } from "./encodings";
import { activeDocument, isCandidate } from "./files";
import { DOWNLOAD, troubleOf } from "./help";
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
  memory: string | null;
  offer: string | null;
}

interface Look {
  text: string;
  tooltip: string;
  command: string | vscode.Command;
}

const PROBLEMS = "workbench.actions.view.problems";
const NO_PROOF = "A segment without findings may still be wrong.";
export const HELP = "apeqe.help";
export const MODEL_HELP = "apeqe.modelHelp";

function lookOf({ state, message, checked, total, findings, offer }: Status): Look | undefined {
  const look = (icon: string, note: string, command: Look["command"] = PROBLEMS): Look => ({
    text: `$(${icon}) apeqe: ${findings} to review${note && `, ${note}`}`,
    tooltip: message,
    command,
  });
  switch (state) {
    case "ready":
      if (!total) return look("info", "nothing checked");
      return { ...look("checklist", ""), tooltip: `${message}. ${NO_PROOF}` };
    case "checking":
      return look("sync~spin", `${checked} of ${total} checked`);
    case "loading":
    case "downloading":
      return look("sync~spin", `${state} the model`);
    case "modelMissing":
      return look("cloud-download", "rules only, download the model", DOWNLOAD);
    case "modelFailed":
      return look(
        "warning",
        checked ? "the model failed" : "rules only, the model failed",
        DOWNLOAD,
      );
    case "noModel":
      return look("info", offer ? "rules only, install a model" : "rules only", {
        title: "Explain",
        command: MODEL_HELP,
        arguments: [message, offer],
      });
    case "unreadable":
      return look("warning", "not all readable");
    case "notBilingual":
      return undefined;
  }
}

function memoryLook({ memory }: Status): Look {
  return {
    text: `$(database) ${memory === null ? "no memory" : `memory: ${memory}`}`,
    tooltip: "Where apeqe keeps this file's corrections and dismissals",
    command: {
      title: "Choose",
      command: "workbench.action.openSettings",
      arguments: ["apeqe.memory"],
    },
  };
}

function show(item: vscode.StatusBarItem, look: Look | undefined) {
  if (look) Object.assign(item, look).show();
  else item.hide();
}

/** Tells how far the active file has been checked, and with which memory. */
export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );
  private readonly memory = vscode.window.createStatusBarItem(
    "memory",
    vscode.StatusBarAlignment.Left,
  );
  private readonly statuses = new Map<string, Status>();
  private isBilingual = false;
  readonly disposables: { dispose(): unknown }[];

  constructor(
    private readonly server: Server,
    private readonly encodings: Encodings,
  ) {
    this.item.name = "apeqe";
    this.memory.name = "apeqe memory";
    this.disposables = [
      this.item,
      this.memory,
      encodings.onChange(() => this.update()),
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
    const document = activeDocument();
    const status = document && this.statuses.get(document.uri.toString());
    const look = status ? lookOf(status) : this.serverLook(document);
    const isBilingual = !!(status && look);
    if (isBilingual !== this.isBilingual) {
      this.isBilingual = isBilingual;
      void vscode.commands.executeCommand("setContext", "apeqe.isBilingual", isBilingual);
    }
    show(this.item, document && isBilingual ? (this.encodingLook(document) ?? look) : look);
    show(this.memory, isBilingual ? memoryLook(status) : undefined);
  }

  private encodingLook(document: vscode.TextDocument): Look | undefined {
    const tooltip = this.encodings.trouble(document);
    if (!tooltip) return undefined;
    return { text: "$(warning) apeqe: wrong encoding, reopen", tooltip, command: REOPEN };
  }

  private serverLook(document: vscode.TextDocument | undefined): Look | undefined {
    if (!document || !isCandidate(document)) return undefined;
    const trouble = troubleOf(this.server);
    if (trouble)
      return { text: "$(warning) apeqe: not running", tooltip: trouble.message, command: HELP };
    const { state, program } = this.server;
    const step = state === "installing" ? state : "starting";
    return { text: `$(sync~spin) apeqe: ${step}`, tooltip: program, command: PROBLEMS };
  }
}
