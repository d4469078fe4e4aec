import * as vscode from "vscode";
import { BILINGUAL_VIEW, BilingualViews } from "./bilingual";
import { Encodings } from "./encodings";
import { activeUri, isCandidate, isUnlikely, recogniseQt } from "./files";
import { offerHelp, offerModel } from "./help";
import { Server } from "./server";
import { SERVER_PATH } from "./settings";
import { HELP, MODEL_HELP, StatusItem } from "./status";
import { Underlines } from "./underlines";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext) {
  const underlines = new Underlines();
  const encodings = new Encodings();
  const dist = vscode.Uri.joinPath(context.extensionUri, "dist");
  const server = (running = new Server(underlines, encodings, dist));
  const views = new BilingualViews(server, encodings, context.globalState, dist);
  context.subscriptions.push(
    underlines.subscription,
    views.subscription,
    ...encodings.disposables,
    ...new StatusItem(server, encodings).disposables,
    vscode.window.registerCustomEditorProvider(BILINGUAL_VIEW, views, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    ...registerCommands(server),
    followSettings(server),
    ...followCursor(server),
    startOnDemand(server),
  );
}

export async function deactivate() {
  await running?.stop();
}

async function restart(server: Server) {
  await server.restart();
  await offerHelp(server);
}

function registerCommands(server: Server): vscode.Disposable[] {
  const openWith = (view: string) => (uri?: vscode.Uri) =>
    vscode.commands.executeCommand("vscode.openWith", uri ?? activeUri(), view);
  return [
    vscode.commands.registerCommand("apeqe.openBilingual", openWith(BILINGUAL_VIEW)),
    vscode.commands.registerCommand("apeqe.openText", openWith("default")),
    vscode.commands.registerCommand("apeqe.restart", () => void restart(server)),
    vscode.commands.registerCommand(HELP, () => void offerHelp(server)),
    vscode.commands.registerCommand(MODEL_HELP, offerModel),
    server.onState((state) =>
      vscode.commands.executeCommand("setContext", "apeqe.isRunning", state === "running"),
    ),
  ];
}

function followSettings(server: Server): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(SERVER_PATH) && server.state !== "idle") void restart(server);
    else if (event.affectsConfiguration("apeqe")) server.sendSettings();
  });
}

function followCursor(server: Server): vscode.Disposable[] {
  const send = () => {
    const editor = vscode.window.activeTextEditor;
    if (editor && isCandidate(editor.document)) server.sendCursor(editor);
  };
  return [
    vscode.window.onDidChangeTextEditorSelection(send),
    vscode.window.onDidChangeActiveTextEditor(send),
    server.onState(send),
  ];
}

function startOnDemand(server: Server): vscode.Disposable {
  let hasHelped = false;
  const opened = async (document: vscode.TextDocument) => {
    await recogniseQt(document);
    if (!isCandidate(document)) return;
    await server.start();
    if (hasHelped || isUnlikely(document)) return;
    hasHelped = true;
    await offerHelp(server);
  };
  for (const document of vscode.workspace.textDocuments) void opened(document);
  return vscode.workspace.onDidOpenTextDocument(opened);
}
