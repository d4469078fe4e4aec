import * as vscode from "vscode";
import type { Change } from "../../web/src/protocol";

export type Way = "undo" | "redo";

/** One change made in the bilingual view. */
export interface Entry {
  startsStep: boolean;
  /** Whether it reached the document, and so VS Code's own history. */
  isEdit: boolean;
  /** The segments whose unwritten typing it changed, and that typing before and after it. */
  ids: string[];
  undo: Change[];
  redo: Change[];
}

/** Changes made elsewhere. How many steps VS Code makes of them, only their end shows. */
interface Outside {
  textBefore?: string;
}

const isEntry = (item: Entry | Outside | undefined): item is Entry => !!item && "isEdit" in item;

/** Mirrors a document's undo stack, where each letter that the view sends is a step of its own. */
export class History {
  private readonly done: (Entry | Outside)[];
  private undone: (Entry | Outside)[] = [];
  private text: string;
  private isEditing = false;
  /** At any time during the latest edit: saving may be automatic. */
  private wasDirty = false;

  constructor(private readonly document: vscode.TextDocument) {
    this.done = document.version > 1 ? [{}] : [];
    this.text = document.getText();
  }

  /** What is next to be undone or redone. */
  next(way: Way): Entry | "outside" | undefined {
    const item = (way === "undo" ? this.done : this.undone).at(-1);
    return item && (isEntry(item) ? item : "outside");
  }

  /**
   * Makes an edit, which the caller then records. VS Code edits even a read-only document, but
   * does not count that as unsaved and would drop it unasked. So it is taken back.
   */
  async edit(edit: vscode.WorkspaceEdit): Promise<"made" | "outdated" | "readOnly"> {
    const { document, text } = this;
    this.isEditing = true;
    this.wasDirty = false;
    try {
      if (!(await vscode.workspace.applyEdit(edit))) return "outdated";
      if (this.isUnsaved()) return "made";
      const inverse = new vscode.WorkspaceEdit();
      inverse.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
      await vscode.workspace.applyEdit(inverse);
      const nothing = { startsStep: false, isEdit: true, ids: [], undo: [], redo: [] };
      this.record(nothing);
      this.record(nothing);
      return "readOnly";
    } finally {
      this.isEditing = false;
    }
  }

  record(entry: Entry) {
    this.done.push({ ...entry, startsStep: entry.startsStep || !isEntry(this.done.at(-1)) });
    this.undone = [];
  }

  /** Moves past one entry. */
  pass(way: Way) {
    const [from, to] = way === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    to.push(...from.splice(-1));
  }

  follow({ contentChanges, reason }: vscode.TextDocumentChangeEvent) {
    this.wasDirty ||= this.document.isDirty;
    if (!contentChanges.length) return;
    const textBefore = this.text;
    this.text = this.document.getText();
    if (this.isEditing) return;
    const way = reason === vscode.TextDocumentChangeReason.Undo ? "undo" : "redo";
    if (reason !== undefined && this.passEdit(way)) return;
    this.undone = [];
    const last = this.done.at(-1);
    if (!last || isEntry(last)) this.done.push({ textBefore });
    else if (way === "undo" && last.textBefore === this.text) this.done.pop();
  }

  private isUnsaved(): boolean {
    return this.wasDirty || this.document.isDirty;
  }

  private passEdit(way: Way): boolean {
    for (let entry = this.next(way); typeof entry === "object"; entry = this.next(way)) {
      this.pass(way);
      if (entry.isEdit) return true;
    }
    return false;
  }
}
