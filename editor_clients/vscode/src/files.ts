import { basename } from "node:path/posix";
import * as vscode from "vscode";

const SUFFIXES = "po xlf xliff xlf2 sdlxliff mqxliff mxliff txlf tmx csv tsv".split(" ");

/** VS Code's patterns tell upper case from lower, though Windows does not. */
const inAnyCase = (suffix: string) => suffix.replace(/[a-z]/g, (c) => `[${c}${c.toUpperCase()}]`);

/** What the server gets to see. It stays quiet about those that turn out not to be bilingual. */
export const CANDIDATES = [
  ...SUFFIXES.map((suffix) => ({ scheme: "file", pattern: `**/*.${inAnyCase(suffix)}` })),
  { scheme: "file", pattern: `**/*.${inAnyCase("ts")}`, language: "xml" },
];

export function isCandidate(document: vscode.TextDocument): boolean {
  return vscode.languages.match(CANDIDATES, document) > 0;
}

/** Any table is a candidate, but few are translations: they do not justify a warning. */
export function isTable(document: vscode.TextDocument): boolean {
  return /\.[ct]sv$/i.test(document.uri.path);
}

/** Qt Linguist's files share their ending with TypeScript, which cannot begin as XML does. */
export async function recogniseQt(document: vscode.TextDocument): Promise<void> {
  if (document.languageId === "xml" || !/\.ts$/i.test(document.uri.path)) return;
  if (/^\s*<(\?xml|!--|!DOCTYPE|TS(\s+\w+\s*=|>\s*<))/.test(document.getText())) {
    await vscode.languages.setTextDocumentLanguage(document, "xml");
  }
}

/** The file in the active tab, in whichever view. */
export function activeUri(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const hasFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  return hasFile ? input.uri : undefined;
}

export function activeDocument(): vscode.TextDocument | undefined {
  const uri = activeUri()?.toString();
  return vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri);
}

/** For a message, where VS Code would make a link of brackets in a file's name. */
export const nameOf = (uri: vscode.Uri) => basename(uri.path).replaceAll("](", "] (");
