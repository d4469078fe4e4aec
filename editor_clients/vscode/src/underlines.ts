import * as vscode from "vscode";

/** VS Code underlines the first 500 diagnostics of a file, and lists no more than 1,000. */
const UNDERLINED = 500;
const LISTED = 1000;
const SCROLL_PAUSE_MS = 150;

type Show = (uri: vscode.Uri, diagnostics: vscode.Diagnostic[]) => void;

/** In a long job, keeps the diagnostics near the view first, so that they are underlined. */
export class Underlines {
  private readonly crowded = new Map<string, () => void>();
  private timer: NodeJS.Timeout | undefined;
  readonly subscription = vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
    clearTimeout(this.timer);
    const uri = textEditor.document.uri.toString();
    this.timer = setTimeout(() => this.crowded.get(uri)?.(), SCROLL_PAUSE_MS);
  });

  readonly handle = (uri: vscode.Uri, diagnostics: vscode.Diagnostic[], show: Show) => {
    this.crowded.delete(uri.toString());
    if (diagnostics.length <= UNDERLINED) return show(uri, diagnostics);
    const showNearest = () => show(uri, nearestFirst(uri, diagnostics).slice(0, LISTED));
    this.crowded.set(uri.toString(), showNearest);
    showNearest();
  };

  clear() {
    this.crowded.clear();
  }
}

function nearestFirst(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): vscode.Diagnostic[] {
  const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (candidate) => candidate?.document.uri.toString() === uri.toString(),
  );
  const top = editor?.visibleRanges[0]?.start;
  if (!top) return diagnostics;
  const offset = (position: vscode.Position) => editor.document.offsetAt(position);
  const distance = ({ range }: vscode.Diagnostic) => Math.abs(offset(range.start) - offset(top));
  return diagnostics
    .map((diagnostic) => ({ diagnostic, distance: distance(diagnostic) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ diagnostic }) => diagnostic);
}
