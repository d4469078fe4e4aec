import * as vscode from "vscode";
import type { TextEdit } from "vscode-languageclient";
import type { Change } from "../../web/src/protocol";
import type { Encodings } from "./encodings";
import { nameOf } from "./files";
import type { History, Way } from "./history";
import type { Server } from "./server";
import { sameChanges, type Unwritten } from "./unwritten";

export const METHODS = "apeqe/bilingual/";

/** How often changes are worked out anew while something else keeps changing the text. */
const ATTEMPTS = 5;
const HINT_MS = 3000;

interface Edits {
  version: number;
  edits: TextEdit[];
}

/** Puts a view's changes into its document, and takes them back step by step. */
export class Editing {
  private readonly queue: { change: Change; startsStep: boolean }[] = [];
  /** Whether a step has begun, of which nothing has been recorded. */
  private isNewStep = true;

  constructor(
    private readonly server: Server,
    private readonly encodings: Encodings,
    private readonly document: vscode.TextDocument,
    private readonly history: History,
    private readonly unwritten: Unwritten,
  ) {}

  get unsent(): Change[] {
    return this.queue.map(({ change }) => change);
  }

  /** Typing that comes faster than it can be written is joined, but never across two steps. */
  add(change: Change, startsStep: boolean) {
    const last = this.queue.length > 1 ? this.queue.at(-1) : undefined; // The first is under way.
    if (!startsStep && last?.change.id === change.id) last.change = change;
    else this.queue.push({ change, startsStep });
  }

  /** Also writes the drafts that have become writable, as by a resolved conflict. */
  async flush(): Promise<void> {
    if (!this.queue.length && this.unwritten.drafts.length) await this.write([], true);
    for (let next = this.queue[0]; next; next = this.queue[0]) {
      await this.write([next.change], next.startsStep);
      this.queue.shift();
    }
  }

  /** VS Code's commands work on the active tab, so this stops when that is another. */
  async travel(way: Way, isActive: () => boolean): Promise<void> {
    const { history } = this;
    let drafts = this.unwritten.drafts;
    let entry = history.next(way);
    if (!entry && way === "undo") vscode.window.setStatusBarMessage("Nothing to undo", HINT_MS);
    else if (typeof entry !== "object" && (way === "redo" || (await mayUndoOutside()))) {
      if (isActive()) await vscode.commands.executeCommand(way);
    }
    while (typeof entry === "object" && isActive()) {
      if (entry.isEdit) await vscode.commands.executeCommand(way);
      else history.pass(way);
      const next = history.next(way);
      if (next === entry) {
        this.warnOfReadOnly();
        break;
      }
      const { ids } = entry;
      drafts = [...drafts.filter(({ id }) => !ids.includes(id)), ...entry[way]];
      const boundary = way === "undo" ? entry : next;
      entry = typeof boundary === "object" && !boundary.startsStep ? next : undefined;
    }
    this.isNewStep = true;
    await this.request("refresh", {});
    await this.replaceDrafts(drafts);
  }

  private async write(changes: Change[], startsStep: boolean): Promise<void> {
    this.isNewStep ||= startsStep;
    if (this.encodings.trouble(this.document)) return void this.encodings.warn(this.document);
    const before = this.unwritten.drafts;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const { version, edits } = await this.request<Edits>("edits", { changes });
      if (!edits.length) return this.record(false, before);
      const isCurrent = version === this.document.version;
      const outcome = isCurrent ? await this.history.edit(this.workspaceEdit(edits)) : "outdated";
      if (outcome === "made") return this.record(true, before);
      await this.request("refresh", {});
      await this.replaceDrafts(before);
      if (outcome === "readOnly") return this.warnOfReadOnly();
    }
    throw new Error("VS Code did not accept the change. Your typing is kept.");
  }

  private record(isEdit: boolean, before: Change[]) {
    const after = this.unwritten.drafts;
    const of = (changes: Change[], ids: string[]) => changes.filter(({ id }) => ids.includes(id));
    const ids = [...before, ...after]
      .map(({ id }) => id)
      .filter((id) => !sameChanges(of(before, [id]), of(after, [id])));
    if (!isEdit && !ids.length) return;
    const [undo, redo] = [of(before, ids), of(after, ids)];
    this.history.record({ startsStep: this.isNewStep, isEdit, ids, undo, redo });
    this.isNewStep = false;
  }

  private async replaceDrafts(changes: Change[]) {
    if (!sameChanges(changes, this.unwritten.drafts)) {
      await this.request("replaceDrafts", { changes });
    }
  }

  private workspaceEdit(edits: TextEdit[]): vscode.WorkspaceEdit {
    const edit = new vscode.WorkspaceEdit();
    for (const { range, newText } of edits) {
      const { start, end } = range;
      const place = new vscode.Range(start.line, start.character, end.line, end.character);
      edit.replace(this.document.uri, place, newText);
    }
    return edit;
  }

  private warnOfReadOnly() {
    const name = nameOf(this.document.uri);
    void vscode.window.showWarningMessage(`${name} is read-only, so your change was not made.`);
  }

  private request<T>(name: string, params: object): Promise<T> {
    return this.server.request<T>(METHODS + name, { ...params, uri: this.document.uri.toString() });
  }
}

/** VS Code would even take back what a reviewer wrote on disk, in a segment that is out of sight. */
async function mayUndoOutside(): Promise<boolean> {
  const question = "The last change was not made in this view. Undo it?";
  const detail = "It may be in any segment, and may be someone else's work.";
  return !!(await vscode.window.showWarningMessage(question, { modal: true, detail }, "Undo"));
}
