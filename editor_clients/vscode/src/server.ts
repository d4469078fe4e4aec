import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  type ClientCapabilities,
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import which from "which";
import type { Encodings } from "./encodings";
import { CANDIDATES } from "./files";
import { serverPath, serverSettings } from "./settings";
import type { Underlines } from "./underlines";

export type ServerState = "idle" | "starting" | "running" | "missing" | "stopped";

export interface Notification {
  method: string;
  params: { uri: string };
}

const NOTIFICATIONS = ["apeqe/status", "apeqe/bilingual/document", "apeqe/bilingual/rows"];

const WANTS_STATUS: StaticFeature = {
  fillClientCapabilities(capabilities: ClientCapabilities) {
    capabilities.experimental = { apeqeStatus: true };
  },
  initialize() {},
  clear() {},
  getState: () => ({ kind: "static" }),
};

/** The `apeqe-lsp` process, which is started only when there is something to check. */
export class Server {
  state: ServerState = "idle";
  private client: LanguageClient | undefined;
  private restarting = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("apeqe", { log: true });
  private readonly states = new vscode.EventEmitter<ServerState>();
  private readonly notifications = new vscode.EventEmitter<Notification>();
  readonly onState = this.states.event;
  readonly onNotification = this.notifications.event;

  constructor(
    private readonly underlines: Underlines,
    private readonly encodings: Encodings,
  ) {}

  /** Resolves once it is running, or known not to. */
  start(): Promise<void> {
    return this.state === "idle" ? this.restart() : this.restarting;
  }

  restart(): Promise<void> {
    this.setState("starting");
    this.restarting = this.restarting.then(() => this.stop()).then(() => this.launch());
    return this.restarting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch(() => undefined);
  }

  async request<T>(method: string, params: object): Promise<T> {
    if (!this.client?.isRunning()) throw new Error("apeqe-lsp is not running");
    return this.client.sendRequest<T>(method, params);
  }

  sendCursor({ document, selection }: vscode.TextEditor) {
    const { line, character } = selection.active;
    this.notify("apeqe/cursor", { uri: document.uri.toString(), position: { line, character } });
  }

  sendSettings() {
    this.notify(DidChangeConfigurationNotification.method, {
      settings: { apeqe: serverSettings() },
    });
  }

  showLog() {
    this.log.show();
  }

  private notify(method: string, params: object) {
    if (this.client?.isRunning()) void this.client.sendNotification(method, params);
  }

  private async launch(): Promise<void> {
    const command = await which(serverPath(), { nothrow: true });
    if (!command) return this.setState("missing");
    const client = (this.client = this.createClient(command));
    await client.start().catch(() => this.setState("stopped"));
  }

  private createClient(command: string): LanguageClient {
    const client = new LanguageClient(
      "apeqe",
      "apeqe",
      { command, args: ["--stdio"], options: { cwd: homedir() } },
      {
        documentSelector: CANDIDATES,
        initializationOptions: serverSettings,
        middleware: {
          handleDiagnostics: this.underlines.handle,
          provideCodeActions: (document, range, context, token, next) =>
            this.encodings.fixes(document) ?? next(document, range, context, token),
        },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.registerFeature(WANTS_STATUS);
    for (const method of NOTIFICATIONS) {
      client.onNotification(method, (params: Notification["params"]) =>
        this.notifications.fire({ method, params }),
      );
    }
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState !== State.Running) {
        this.setState(newState === State.Starting ? "starting" : "stopped");
      } else {
        // The open documents have been sent only when `start` resolves, also after a crash.
        void client.start().then(() => this.setState("running"));
      }
    });
    return client;
  }

  private setState(state: ServerState) {
    this.state = state;
    if (state !== "running") this.underlines.clear();
    this.states.fire(state);
  }
}
