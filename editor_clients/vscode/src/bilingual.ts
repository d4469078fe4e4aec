import * as vscode from "vscode";
import type { TextEdit } from "vscode-languageclient";
import type { Change } from "../../web/src/protocol";
import { TROUBLE } from "./help";
import type { Call, FromPage, ToPage } from "./messages";
import type { Server } from "./server";

export const BILINGUAL_VIEW = "apeqe.bilingual";

const METHODS = "apeqe/bilingual/";
/** How often changes are worked out anew while something else keeps changing the text. */
const ATTEMPTS = 5;

/** Shows a text document as rows. VS Code keeps the text, and so its undo, saving and backups. */
export class BilingualViews implements vscode.CustomTextEditorProvider {
  private readonly views = new Set<View>();

  constructor(
    private readonly server: Server,
    private readonly dist: vscode.Uri,
  ) {}

  resolveCustomTextEditor(document: vscode.TextDocument, panel: vscode.WebviewPanel) {
    const view = new View(this.server, document, panel.webview);
    this.views.add(view);
    panel.onDidDispose(() => this.close(view));
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.dist] };
    panel.webview.html = this.page(panel.webview);
  }

  private close(view: View) {
    view.dispose();
    this.views.delete(view);
    if (![...this.views].some(({ uri }) => uri === view.uri)) {
      this.server.request(`${METHODS}close`, { uri: view.uri }).catch(() => undefined);
    }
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
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly document: vscode.TextDocument,
    private readonly webview: vscode.Webview,
  ) {
    this.uri = document.uri.toString();
    this.subscriptions = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      server.onState(() => this.reportConnection()),
      server.onNotification(({ method, params }) => {
        if (params.uri === this.uri) this.post({ type: "notification", method, params });
      }),
    );
  }

  dispose() {
    this.subscriptions.dispose();
  }

  private post(message: ToPage) {
    void this.webview.postMessage(message);
  }

  private reportConnection() {
    const { state } = this.server;
    if (state === "running") this.post({ type: "connected" });
    if (state === "missing" || state === "stopped") {
      this.post({ type: "disconnected", advice: TROUBLE[state] });
    }
  }

  private async receive(message: FromPage) {
    if (message.type === "ready") return this.reportConnection();
    const { id } = message;
    try {
      this.post({ type: "result", id, result: await this.answer(message) });
    } catch (error) {
      this.post({ type: "error", id, message: (error as Error).message });
    }
  }

  private async answer(call: Call): Promise<unknown> {
    switch (call.type) {
      case "request":
        return this.server.request(call.method, { ...call.params, uri: this.uri });
      case "apply":
        return this.apply(call.changes);
      case "command":
        if (call.command === "save") return this.document.save();
        return vscode.commands.executeCommand(call.command);
    }
  }

  private async apply(changes: Change[]): Promise<void> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const { version, edits } = await this.server.request<{ version: number; edits: TextEdit[] }>(
        `${METHODS}edits`,
        { uri: this.uri, changes },
      );
      if (version !== this.document.version) continue;
      const edit = new vscode.WorkspaceEdit();
      for (const { range, newText } of edits) {
        const { start, end } = range;
        const place = new vscode.Range(start.line, start.character, end.line, end.character);
        edit.replace(this.document.uri, place, newText);
      }
      if (!edits.length || (await vscode.workspace.applyEdit(edit))) return;
    }
    throw new Error("VS Code did not accept the change. Is the file read-only?");
  }
}
