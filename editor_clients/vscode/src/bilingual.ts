import * as vscode from "vscode";
import type { Update } from "../../web/src/protocol";
import { Editing, METHODS } from "./editing";
import type { Encodings } from "./encodings";
import { nameOf } from "./files";
import { troubleOf } from "./help";
import { History } from "./history";
import type { Call, FromPage, ToPage } from "./messages";
import type { Notification, Server } from "./server";
import { Unwritten } from "./unwritten";

export const BILINGUAL_VIEW = "apeqe.bilingual";

/** Shows a text document as rows. VS Code keeps the text, and so its undo, saving and backups. */
export class BilingualViews implements vscode.CustomTextEditorProvider {
  private readonly views = new Set<View>();
  private readonly histories = new WeakMap<vscode.TextDocument, History>();
  readonly subscription = vscode.workspace.onDidChangeTextDocument((event) =>
    this.histories.get(event.document)?.follow(event),
  );

  constructor(
    private readonly server: Server,
    private readonly encodings: Encodings,
    private readonly storage: vscode.Memento,
    private readonly dist: vscode.Uri,
  ) {}

  resolveCustomTextEditor(document: vscode.TextDocument, panel: vscode.WebviewPanel) {
    const history = this.histories.get(document) ?? new History(document);
    this.histories.set(document, history);
    const unwritten = new Unwritten(this.storage, document.uri.toString());
    const editing = new Editing(this.server, this.encodings, document, history, unwritten);
    const view = new View(this.server, document, panel, editing, unwritten);
    this.views.add(view);
    panel.onDidDispose(() => this.close(view, document.uri, unwritten));
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.dist] };
    panel.webview.html = this.page(panel.webview);
  }

  private async close(view: View, uri: vscode.Uri, unwritten: Unwritten) {
    const isOpen = () => [...this.views].some((other) => other.uri === view.uri);
    this.views.delete(view);
    const hasUnwritten = view.dispose();
    if (isOpen()) return;
    this.server.request(`${METHODS}close`, { uri: view.uri }).catch(() => undefined);
    if (!hasUnwritten) return;
    const choice = await vscode.window.showWarningMessage(
      `Some of your typing is not in ${nameOf(uri)} yet. It is kept in the bilingual view.`,
      "Show It",
      "Discard It",
    );
    if (choice === "Show It") await vscode.commands.executeCommand("apeqe.openBilingual", uri);
    else if (choice && !isOpen()) unwritten.discard();
  }

  private page(webview: vscode.Webview): string {
    const own = webview.cspSource;
    const policy = `default-src 'none'; script-src ${own}; style-src ${own} 'unsafe-inline'`;
    const url = (name: string) =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.dist, name)).toString();
    return `<!doctype html>
      <html lang="en" translate="no">
        <head>
          <meta charset="utf-8" />
          <meta http-equiv="Content-Security-Policy" content="${policy}" />
          <link rel="stylesheet" href="${url("editor.css")}" />
          <script type="module" src="${url("page.js")}"></script>
        </head>
        <body></body>
      </html>`;
  }
}

/** Carries messages between one page and the server. */
class View {
  readonly uri: string;
  private readonly webview: vscode.Webview;
  private readonly subscriptions: vscode.Disposable;
  /** Whether the page's latest changes could not be sent. */
  private isStuck = false;
  /** That of the document when a call last failed. */
  private refusedVersion: number | undefined;

  constructor(
    private readonly server: Server,
    private readonly document: vscode.TextDocument,
    private readonly panel: vscode.WebviewPanel,
    private readonly editing: Editing,
    private readonly unwritten: Unwritten,
  ) {
    this.uri = document.uri.toString();
    this.webview = panel.webview;
    this.subscriptions = vscode.Disposable.from(
      this.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      server.onState(() => this.reportConnection()),
      server.onNotification((notification) => this.pass(notification)),
    );
  }

  /** Returns whether typing is left that the document does not hold. */
  dispose(): boolean {
    this.subscriptions.dispose();
    this.unwritten.store(this.editing.unsent);
    return this.unwritten.drafts.length + this.editing.unsent.length > 0;
  }

  private post(message: ToPage) {
    void this.webview.postMessage(message);
  }

  private pass({ method, params }: Notification) {
    if (params.uri !== this.uri) return;
    if (!method.startsWith(METHODS)) return this.retry();
    this.unwritten.follow(params as unknown as Update, method === `${METHODS}document`);
    this.store();
    this.post({ type: "notification", method, params });
  }

  /** A text that could not be read, as in the wrong encoding, may be readable once it changes. */
  private retry() {
    if ((this.refusedVersion ?? Infinity) >= this.document.version) return;
    this.refusedVersion = undefined;
    this.reportConnection();
  }

  private store() {
    const isWaiting = this.isStuck || this.server.state !== "running";
    this.unwritten.store(isWaiting ? this.editing.unsent : []);
  }

  private reportConnection() {
    const trouble = troubleOf(this.server);
    if (this.server.state === "running") this.post({ type: "connected" });
    if (trouble) this.post({ type: "disconnected", advice: trouble.message });
  }

  private async receive(message: FromPage) {
    if (message.type === "ready") return this.reportConnection();
    if (message.type === "change") {
      this.editing.add(message.change, message.startsStep);
      return this.store();
    }
    const { id } = message;
    const { version } = this.document;
    try {
      this.post({ type: "result", id, result: await this.answer(message) });
    } catch (error) {
      this.refusedVersion = version;
      this.post({ type: "error", id, message: (error as Error).message });
    }
  }

  private async answer(call: Call): Promise<unknown> {
    switch (call.type) {
      case "request":
        if (call.method === `${METHODS}open`) return this.open();
        return this.server.request(call.method, { ...call.params, uri: this.uri });
      case "flush":
        return this.flush();
      case "save":
        return this.save();
      default:
        return this.editing.travel(call.type, () => this.panel.active);
    }
  }

  private async open(): Promise<unknown> {
    const params = { uri: this.uri, changes: this.unwritten.drafts };
    const result = await this.server.request(`${METHODS}open`, params);
    await this.flush();
    return result;
  }

  private async flush() {
    try {
      await this.editing.flush();
    } finally {
      this.isStuck = this.editing.unsent.length > 0;
      this.store();
    }
  }

  private async save() {
    await this.document.save();
    if (!this.unwritten.drafts.length) return;
    const name = nameOf(this.document.uri);
    void vscode.window.showWarningMessage(
      `Some of your typing could not be saved in ${name}. It is kept, and its segment says why.`,
    );
  }
}
