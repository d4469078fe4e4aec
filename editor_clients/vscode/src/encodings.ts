import { isAscii, isUtf8 } from "node:buffer";
import * as vscode from "vscode";
import { activeDocument, activeUri, isCandidate, isUnlikely } from "./files";

export const REOPEN = "apeqe.reopen";

/** The server's diagnostic for letters that were lost in decoding. */
const MISDECODED = "encoding";
const XML_DECLARATION = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w-]+)/;
const PO_HEADER = /^msgid ""\s+msgstr (?:".*\r?\n)*?".*Content-Type:.*?charset=([\w-]+)/m;
/** Names that VS Code spells otherwise. */
const ALIASES: Record<string, string> = {
  latin1: "iso88591",
  big5: "cp950",
  sjis: "shiftjis",
  cp932: "shiftjis",
  cp936: "gbk",
  cp949: "euckr",
};
/** Encodings that can stand in for another. */
const SUPERSETS: Record<string, string> = {
  iso88591: "windows1252",
  gb2312: "gbk",
  utf8: "utf8bom",
};
/** Templates' stand-in, and what programs declare whatever they write. */
const MEANINGLESS = /^(charset|(us-)?ascii|utf-?(16|32).*)$/i;

/** VS Code tells a document's encoding, and takes one, since 1.100. */
type Document = vscode.TextDocument & { encoding?: string };
const openAs = vscode.workspace.openTextDocument as unknown as (
  uri: vscode.Uri,
  options: { encoding: string },
) => Thenable<Document>;

function idOf(encoding: string): string {
  const plain = encoding.toLowerCase().replace(/[-_]/g, "");
  return ALIASES[plain] ?? plain.replace(/^cp(?=125|874)/, "windows");
}

const family = (encoding: string) => SUPERSETS[idOf(encoding)] ?? idOf(encoding);

/** What the bytes show or the file declares, if either. */
function encodingOf(bytes: Buffer): string | undefined {
  if (!isAscii(bytes) && isUtf8(bytes)) return "UTF-8";
  const head = bytes.toString("latin1", 0, 65536);
  const declared = (XML_DECLARATION.exec(head) ?? PO_HEADER.exec(head))?.[1];
  if (!declared || MEANINGLESS.test(declared)) return undefined;
  return idOf(declared) === "utf8" && !isUtf8(bytes) ? undefined : declared;
}

const ourDiagnostics = ({ uri }: Document) =>
  vscode.languages.getDiagnostics(uri).filter(({ source }) => source === "apeqe");

/** Knows the documents that VS Code has decoded wrongly, and that an edit would damage. */
export class Encodings {
  private readonly onDisk = new WeakMap<Document, string | undefined>();
  private readonly warned = new WeakSet<Document>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  readonly disposables = [
    vscode.commands.registerCommand(REOPEN, (uri?: vscode.Uri) => this.reopen(uri ?? activeUri())),
    vscode.workspace.onDidOpenTextDocument((document) => this.read(document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) =>
      document.isDirty ? undefined : this.read(document),
    ),
    vscode.languages.onDidChangeDiagnostics(() => this.report()),
    vscode.window.tabGroups.onDidChangeTabs(() => this.report()),
  ];

  constructor() {
    for (const document of vscode.workspace.textDocuments) void this.read(document);
  }

  /** What to tell the user, if the document is one of those. */
  trouble(document: Document): string | undefined {
    const right = this.onDisk.get(document);
    const isWrong =
      right && document.encoding
        ? family(right) !== family(document.encoding)
        : ourDiagnostics(document).some(({ code }) => code === MISDECODED);
    if (!isWrong) return undefined;
    const remedy = right ? `Reopen it as ${right}` : "Reopen it in its own";
    return `This file was opened in the wrong encoding, so editing would damage it. ${remedy}.`;
  }

  /** Puts the remedy in place of the server's fixes. */
  fixes(document: Document): vscode.CodeAction[] | undefined {
    if (!ourDiagnostics(document).length || !this.trouble(document)) return undefined;
    const title = "Reopen the file in the right encoding";
    const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
    action.command = { title, command: REOPEN, arguments: [document.uri] };
    return [action];
  }

  async warn(document: Document): Promise<void> {
    const trouble = this.trouble(document);
    if (trouble && (await vscode.window.showWarningMessage(trouble, "Reopen"))) {
      await this.reopen(document.uri);
    }
  }

  private async read(document: Document) {
    if (!isCandidate(document)) return;
    const bytes = await vscode.workspace.fs.readFile(document.uri).then(undefined, () => undefined);
    this.onDisk.set(document, bytes && encodingOf(Buffer.from(bytes)));
    this.report();
  }

  private report() {
    this.changes.fire();
    const document = activeDocument();
    if (!document || isUnlikely(document) || this.warned.has(document)) return;
    if (!this.onDisk.has(document) || !this.trouble(document)) return;
    this.warned.add(document);
    void this.warn(document);
  }

  private async reopen(uri: vscode.Uri | undefined) {
    if (!uri) return;
    const document: Document = await vscode.workspace.openTextDocument(uri);
    if (document.isDirty) {
      const advice = "Do not save this file. Undo your changes or revert it, then reopen it.";
      if (await vscode.window.showWarningMessage(advice, "Try Again")) await this.reopen(uri);
      return;
    }
    const right = this.onDisk.get(document);
    if (right && document.encoding) {
      const encoding = idOf(right);
      const reopened = await openAs(uri, { encoding });
      this.report(); // Where the text stays the same, no event tells of it.
      if (reopened.encoding === encoding) return;
    }
    await vscode.commands.executeCommand("vscode.openWith", uri, "default");
    void vscode.window.showInformationMessage(
      `Choose “Reopen with Encoding”, then ${right ?? "the file's encoding"}.`,
    );
    await vscode.commands.executeCommand("workbench.action.editor.changeEncoding");
  }
}
