import * as vscode from "vscode";

/** What the server gets to see. It stays quiet about those that turn out not to be bilingual. */
export const CANDIDATES = [
  { scheme: "file", pattern: "**/*.{po,xlf,xliff,xlf2,sdlxliff,mqxliff,mxliff,txlf,tmx,csv,tsv}" },
  { scheme: "file", pattern: "**/*.ts", language: "xml" },
];

export function isCandidate(document: vscode.TextDocument): boolean {
  return vscode.languages.match(CANDIDATES, document) > 0;
}

/** Any table is a candidate, but few are translations: they do not justify a warning. */
export function isTable(document: vscode.TextDocument): boolean {
  return /\.[ct]sv$/i.test(document.uri.path);
}

/** Qt Linguist's files share their ending with TypeScript. */
export async function recogniseQt(document: vscode.TextDocument): Promise<void> {
  if (document.languageId !== "typescript") return;
  if (
    /^(<\?xml[^>]*>\s*)?<(!DOCTYPE TS|TS version)/.test(
      document.getText(new vscode.Range(0, 0, 4, 0)),
    )
  ) {
    await vscode.languages.setTextDocumentLanguage(document, "xml");
  }
}

/** The file in the active tab, in whichever view. */
export function activeUri(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const hasFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  return hasFile ? input.uri : undefined;
}
