import { batch, computed, signal, type Signal } from "@preact/signals";
import type { Change, Checking, Content, Outline, Row, Update } from "../protocol";
import { fromWire, moveFindings, sameContent, sameText } from "../text";

/** A row as it is shown: with the typing and the dismissals that the server has yet to see. */
export interface Segment extends Row {
  /** Counts from 1, in file order. */
  number: number;
}

const WITHOUT_MODEL = ["modelMissing", "noModel", "modelFailed"];

/** The document, as the server reports it and the translator changes it. */
export class Job {
  readonly outline = signal<Outline | null>(null);
  readonly checking = signal<Checking | null>(null);
  readonly orphans = signal<Change[]>([]);
  readonly warning = signal<string | null>(null);
  readonly troubles = signal<string[]>([]);
  /** Whether no model is going to see the segments. */
  readonly rulesOnly = computed(() => WITHOUT_MODEL.includes(this.checking.value?.state ?? ""));
  readonly segments = signal<readonly Segment[]>([]);
  readonly totals = computed(() => count(this.segments.value));

  private rows: Row[] = [];
  private indexes = new Map<string, number>();
  private readonly pending = new Map<string, Change>();
  private readonly hidden = new Set<string>();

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

  update({ outline, rows, checking, orphans, warning, troubles }: Update) {
    for (const row of rows) {
      const index = this.indexes.get(row.id);
      if (index !== undefined) this.rows[index] = fromWire(row);
    }
    batch(() => {
      setIfDifferent(this.outline, outline);
      setIfDifferent(this.checking, checking);
      setIfDifferent(this.orphans, orphans);
      setIfDifferent(this.troubles, troubles);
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

  setHidden(id: string, key: string, hidden: boolean) {
    if (hidden) this.hidden.add(key + id);
    else this.hidden.delete(key + id);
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
    const findings = row.findings.filter((finding) => !this.hidden.has(finding.key + row.id));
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

export const isUnchecked = (row: Row) => row.skipped === null && row.stage === "rules";

function count(segments: readonly Segment[]) {
  const totals = {
    flagged: 0,
    open: 0,
    confirmable: 0,
    checkable: 0,
    unchecked: 0,
    unsaved: 0,
    conflicts: 0,
  };
  for (const segment of segments) {
    if (segment.findings.length) totals.flagged++;
    if (isOpen(segment)) totals.open++;
    if (segment.editable && segment.confirmable) totals.confirmable++;
    if (segment.skipped === null) totals.checkable++;
    if (isUnchecked(segment)) totals.unchecked++;
    if (segment.saved) totals.unsaved++;
    if (segment.conflict) totals.conflicts++;
  }
  return { ...totals, all: segments.length, checked: totals.checkable - totals.unchecked };
}

/** Every update repeats these small records, and an equal one should redraw nothing. */
function setIfDifferent<T>(target: Signal<T>, value: T) {
  if (JSON.stringify(target.value) !== JSON.stringify(value)) target.value = value;
}
