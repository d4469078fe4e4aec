import type * as vscode from "vscode";
import type { Change, Update } from "../../web/src/protocol";

const FORMAT_VERSION = 1;

/** Typing that a document cannot hold as it stands. It outlasts the view, the server and VS Code. */
export class Unwritten {
  /** The server's drafts. */
  drafts: Change[];
  private readonly byRow = new Map<string, Change[]>();
  private readonly key: string;

  constructor(
    private readonly storage: vscode.Memento,
    uri: string,
  ) {
    this.key = `unwritten.${FORMAT_VERSION}.${uri}`;
    this.drafts = storage.get(this.key, []);
  }

  follow({ rows, orphans }: Update, isWhole: boolean) {
    if (isWhole) this.byRow.clear();
    for (const { id, draft, rivals } of rows) {
      if (draft) this.byRow.set(id, [...rivals, draft]);
      else this.byRow.delete(id);
    }
    this.drafts = [...[...this.byRow.values()].flat(), ...orphans];
  }

  /** Stores the drafts, along with changes that have not reached the server. */
  store(unsent: Change[]) {
    const changes = [...this.drafts, ...unsent];
    if (sameChanges(changes, this.storage.get(this.key, []))) return;
    void this.storage.update(this.key, changes.length ? changes : undefined);
  }

  discard() {
    void this.storage.update(this.key, undefined);
  }
}

export const sameChanges = (a: Change[], b: Change[]) => JSON.stringify(a) === JSON.stringify(b);
