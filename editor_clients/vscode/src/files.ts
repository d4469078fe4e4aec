import { basename } from "node:path/posix";
import * as vscode from "vscode";

const BILINGUAL = "po xlf xliff xlf2 sdlxliff mqxliff mxliff txlf tmx csv tsv xcstrings";
/** These hold one language, and are translations only where their path names it. */
const PAIRED =
  "json jsonc arb xml strings stringsdict properties yml yaml ftl resx resw srt vtt sbv";
const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** VS Code's patterns tell upper case from lower, though Windows does not. */
const inAnyCase = (suffix: string) => suffix.replace(/[a-z]/g, (c) => `[${c}${c.toUpperCase()}]`);

const filters = (suffixes: string) =>
  suffixes.split(" ").map((suffix) => ({ scheme: "file", pattern: `**/*.${inAnyCase(suffix)}` }));

const PAIRED_FILES = filters(PAIRED);

/** What the server gets to see. It stays quiet about those that turn out not to be bilingual. */
export const CANDIDATES = [
  ...filters(BILINGUAL),
  ...PAIRED_FILES,
  { scheme: "file", pattern: `**/*.${inAnyCase("ts")}`, language: "xml" },
];

const isPaired = (document: vscode.TextDocument) =>
  vscode.languages.match(PAIRED_FILES, document) > 0;

/** Whether it is worth starting the server for, unlike `package.json`. */
export function isCandidate(document: vscode.TextDocument): boolean {
  if (isPaired(document)) return namesLanguage(document.uri);
  return vscode.languages.match(CANDIDATES, document) > 0;
}

/** Few tables or JSON files are translations: they do not justify a warning. */
export function isUnlikely(document: vscode.TextDocument): boolean {
  return /\.([ct]sv|jsonc?|ya?ml|xml|properties|ftl)$/i.test(document.uri.path);
}

function namesLanguage(uri: vscode.Uri): boolean {
  if (/\.(srt|vtt|sbv|strings|stringsdict)$/i.test(uri.path)) return true;
  const inWorkspace = vscode.workspace.asRelativePath(uri, true).replace(/\.\w+$/, "");
  const words = inWorkspace.split(/[^a-z]+/i).filter((word) => /^[a-z]{2,3}$/i.test(word));
  return words.some((word) => word !== "src" && LANGUAGE_NAMES.of(word) !== undefined);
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
