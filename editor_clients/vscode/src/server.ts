import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  type ClientCapabilities,
  CloseAction,
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import type { Encodings } from "./encodings";
import { CANDIDATES } from "./files";
import { findProgram, install } from "./program";
import { serverSettings } from "./settings";
import type { Underlines } from "./underlines";

/** One that has `failed` never answered, unlike one that has `stopped`. */
export type ServerState =
  | "idle"
  | "missing"
  | "installing"
  | "notInstalled"
  | "starting"
  | "failed"
  | "running"
  | "stopped";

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

/** The library would show each step of one failure as an error of its own. `offerHelp` shows it. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown) {
    super.error(message, data, false);
  }
}

/** The `apeqe-lsp` process, which is started only when there is something to check. */
export class Server {
  state: ServerState = "idle";
  /** The path at which it was last found. */
  program = "";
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
    private readonly dist: vscode.Uri,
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

  /** Starts it afterwards. An offer that was left open may be taken when there is no more need. */
  install(): Promise<void> {
    this.restarting = this.restarting.then(async () => {
      if (this.state !== "missing" && this.state !== "notInstalled") return;
      this.setState("installing");
      if (await install(this.dist.fsPath, this.log)) await this.launch();
      else this.setState("notInstalled");
    });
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
    const command = await findProgram();
    if (!command) return this.setState("missing");
    this.program = command;
    const client = (this.client = this.createClient(command));
    await client.start().catch(() => this.setState("failed"));
  }

  private createClient(command: string): LanguageClient {
    let hasRun = false;
    const client: LanguageClient = new QuietClient(
      "apeqe",
      "apeqe",
      { command, args: ["--stdio"], options: { cwd: homedir() } },
      {
        documentSelector: CANDIDATES,
        initializationOptions: serverSettings,
        initializationFailedHandler: () => false,
        errorHandler: {
          error: (...failure) => usual.error(...failure),
          closed: () => (hasRun ? usual.closed() : { action: CloseAction.DoNotRestart }),
        },
        middleware: {
          handleDiagnostics: this.underlines.handle,
          provideCodeActions: (document, range, context, token, next) =>
            this.encodings.fixes(document) ?? next(document, range, context, token),
        },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    const usual = client.createDefaultErrorHandler();
    client.registerFeature(WANTS_STATUS);
    for (const method of NOTIFICATIONS) {
      client.onNotification(method, (params: Notification["params"]) =>
        this.notifications.fire({ method, params }),
      );
    }
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState !== State.Running) {
        this.setState(newState === State.Starting ? "starting" : hasRun ? "stopped" : "failed");
      } else {
        hasRun = true;
        // The open documents have been sent only when `start` resolves, also after a crash.
        void client.start().then(() => {
          this.sendSettings(); // They may have changed while it started.
          this.setState("running");
        });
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
