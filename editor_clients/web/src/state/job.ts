import { batch, computed, signal } from "@preact/signals";
import type { Change, Checking, Content, Outline, Row, Update } from "../protocol";
import { fromWire, moveFindings, sameContent, sameText } from "../text";

/** A row as it is shown: with the typing that the server has yet to see, less what is dismissed. */
export interface Segment extends Row {
  /** Counts from 1, in file order. */
  number: number;
}

/** The document, as the server reports it and the translator changes it. */
export class Job {
  readonly outline = signal<Outline | null>(null);
  readonly checking = signal<Checking | null>(null);
  readonly orphans = signal<Change[]>([]);
  readonly warning = signal<string | null>(null);
  readonly segments = signal<readonly Segment[]>([]);
  readonly totals = computed(() => count(this.segments.value));

  private rows: Row[] = [];
  private indexes = new Map<string, number>();
  private readonly pending = new Map<string, Change>();
  private readonly dismissed = new Set<string>();

  get(id: string | null): Segment | undefined {
    return this.segments.value[this.indexes.get(id ?? "") ?? -1];
  }

  load({ rows, ...rest }: Update) {
    this.rows = rows.map(fromWire);
    this.indexes = new Map(rows.map((row, index) => [row.id, index]));
    batch(() => {
      this.segments.value = this.rows.map((row, index) => this.derive(row, index));
      this.update({ ...rest, rows: [] });
    });
  }

  update({ outline, rows, checking, orphans, warning }: Update) {
    for (const row of rows) {
      const index = this.indexes.get(row.id);
      if (index !== undefined) this.rows[index] = fromWire(row);
    }
    batch(() => {
      this.outline.value = outline;
      this.checking.value = checking;
      this.orphans.value = orphans;
      this.warning.value = warning;
      this.redraw(rows.map((row) => row.id));
    });
  }

  change(segment: Segment, content: Content) {
    this.pending.set(segment.id, toChange(segment, content));
    this.redraw([segment.id]);
  }

  /** The changes that the server has not acknowledged. */
  unsent(): Change[] {
    return [...this.pending.values()];
  }

  /** Every change that the file does not hold. */
  unsaved(): Change[] {
    const sent = this.rows.filter((row) => row.saved).map((row) => toChange(row, row));
    return [...sent, ...this.unsent()];
  }

  acknowledge(changes: Change[]) {
    for (const change of changes) {
      if (this.pending.get(change.id) === change) this.pending.delete(change.id);
    }
    this.redraw(changes.map((change) => change.id));
  }

  setDismissed(id: string, key: string, dismissed: boolean) {
    if (dismissed) this.dismissed.add(key);
    else this.dismissed.delete(key);
    this.redraw([id]);
  }

  private redraw(ids: string[]) {
    if (!ids.length) return;
    const segments = [...this.segments.value];
    for (const id of ids) {
      const index = this.indexes.get(id) ?? -1;
      const row = this.rows[index];
      if (row) segments[index] = this.derive(row, index);
    }
    this.segments.value = segments;
  }

  private derive(row: Row, index: number): Segment {
    const findings = row.findings.filter((finding) => !this.dismissed.has(finding.key));
    const segment = { ...row, findings, number: index + 1 };
    const change = this.pending.get(row.id);
    if (change?.source !== row.source.text) return segment;
    const saved = row.saved ?? { target: row.target, confirmed: row.confirmed };
    return {
      ...segment,
      target: change.target,
      confirmed: change.confirmed,
      saved: sameContent(saved, change) ? null : saved,
      stage: sameText(row.target, change.target) ? row.stage : "rules",
      findings: moveFindings(findings, row.target.text, change.target.text),
    };
  }
}

function toChange(row: Row, { target, confirmed }: Content): Change {
  const base = (row.saved ?? row).target.text;
  return { id: row.id, source: row.source.text, base, target, confirmed };
}

/** Whether the segment is still the translator's to confirm. */
export const isOpen = (row: Row) => row.editable && row.confirmable && !row.confirmed;

function count(segments: readonly Segment[]) {
  const where = (test: (segment: Segment) => boolean) =>
    segments.reduce((total, segment) => total + Number(test(segment)), 0);
  return {
    all: segments.length,
    flagged: where((segment) => segment.findings.length > 0),
    open: where(isOpen),
    confirmable: where((segment) => segment.editable && segment.confirmable),
    checkable: where((segment) => segment.skipped === null),
    checked: where((segment) => segment.skipped === null && segment.stage !== "rules"),
    unsaved: where((segment) => segment.saved !== null),
    conflicts: where((segment) => segment.conflict),
  };
}
