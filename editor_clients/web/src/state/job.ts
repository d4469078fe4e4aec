import { batch, computed, signal, type Signal } from "@preact/signals";
import type { Change, Checking, Content, Outline, Row, State, Update } from "../protocol";
import { fromWire, moveFindings, sameContent, sameText } from "../text";
import { Clocks } from "./clocks";

/** A row as it is shown: with the typing and the dismissals that the server has yet to see. */
export interface Segment extends Row {
  /** Counts from 1, in file order. */
  number: number;
}

const WITHOUT_MODEL = ["modelMissing", "noModel", "modelFailed"];
const VERDICTS = ["rejected", "signed-off"];

/** The document, as the server reports it and the translator changes it. */
export class Job {
  readonly outline = signal<Outline | null>(null);
  readonly checking = signal<Checking | null>(null);
  readonly orphans = signal<Change[]>([]);
  readonly warning = signal<string | null>(null);
  readonly troubles = signal<string[]>([]);
  /** The name of the memory in use, or null if it is off. */
  readonly memory = signal<string | null>(null);
  /** Whether no model is going to see the segments. */
  readonly rulesOnly = computed(() => WITHOUT_MODEL.includes(this.checking.value?.state ?? ""));
  readonly segments = signal<readonly Segment[]>([]);
  readonly totals = computed(() => count(this.segments.value));

  private rows: Row[] = [];
  private indexes = new Map<string, number>();
  private readonly pending = new Map<string, Change>();
  private readonly hidden = new Set<string>();
  /** The segments whose confirmation the file's format did not take at some time. */
  private readonly putOff = new Set<string>();
  private readonly clocks = new Clocks();
  /** Each status that a segment had when the translator changed it, followed by its id. */
  private readonly met = new Set<string>();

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

  update({ outline, rows, checking, orphans, warning, troubles, memory }: Update) {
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
      this.memory.value = memory;
      this.redraw(rows.map((row) => row.id));
    });
  }

  change(segment: Segment, content: Content) {
    this.met.add(segment.status + segment.id);
    this.put(segment, content);
  }

  /** Undoes or redoes a change. If someone else has changed the segment since, that is a conflict. */
  revert(segment: Segment, from: Content, to: Content) {
    const { confirmed } = this.putOff.has(segment.id) ? segment : from;
    const isAsLeft = sameContent(essence(segment), essence({ ...from, confirmed }));
    const isJudged =
      VERDICTS.includes(segment.status) && !this.met.has(segment.status + segment.id);
    if (isAsLeft && !isJudged) this.put(segment, to);
    else if (!sameContent(segment, to)) {
      this.put(segment, to, { target: from.target, confirmed, status: "unknown", marks: "" });
    }
  }

  /** The changes that the server has not acknowledged. */
  unsent(): Change[] {
    return [...this.pending.values()];
  }

  /** Every change that the file does not hold. */
  unsaved(): Change[] {
    const sent = this.rows.flatMap(({ rivals, draft }) => (draft ? [...rivals, draft] : []));
    return [...sent, ...this.orphans.value, ...this.unsent()];
  }

  /** Returns whether a confirmation among them was not taken, as that of half a plural is not. */
  acknowledge(changes: Change[]): boolean {
    const putOff = changes.filter(({ id, confirmed, target }) => {
      const row = this.rows[this.indexes.get(id) ?? -1];
      return confirmed && target.text && row?.confirmable && !row.confirmed;
    });
    for (const { id } of putOff) this.putOff.add(id);
    for (const change of changes) {
      if (this.pending.get(change.id) === change) this.pending.delete(change.id);
    }
    this.redraw(changes.map((change) => change.id));
    return putOff.length > 0;
  }

  setHidden(id: string, key: string, hidden: boolean) {
    if (hidden) this.hidden.add(key + id);
    else this.hidden.delete(key + id);
    this.redraw([id]);
  }

  /** Continues the change that the segment shows, unless a `base` for a new one is given. */
  private put(segment: Segment, { target, confirmed }: Content, base?: State) {
    const { id, source, draft, saved } = segment;
    const earlier = base ? null : draft;
    this.pending.set(id, {
      ...earlier,
      id,
      source: source.text,
      target,
      confirmed,
      base: base ?? earlier?.base ?? stateOf(saved ?? segment),
      clock: this.clocks.next(id, earlier?.clock ?? {}),
    });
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
    const saved = row.saved ?? stateOf(row);
    const toggled = change.confirmed ? "confirmed" : "draft";
    return {
      ...segment,
      target: change.target,
      confirmed: change.confirmed,
      status: change.confirmed === row.confirmed ? row.status : toggled,
      draft: change,
      saved: sameContent(saved, change) && !row.conflict ? null : saved,
      stage: sameText(row.target, change.target) ? row.stage : "rules",
      findings: moveFindings(findings, row.target.text, change.target.text),
    };
  }
}

/** Without what the server adjusts: line breaks at the ends, and the status of an empty text. */
function essence({ target, confirmed }: Content): Content {
  const text = target.text.replace(/^\n+|(?<!\n)\n+$/g, "");
  return { target: { ...target, text }, confirmed: confirmed && text !== "" };
}

function stateOf({ target, confirmed, status, marks }: State): State {
  return { target, confirmed, status, marks };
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
    problems: 0,
  };
  for (const segment of segments) {
    if (segment.findings.length) totals.flagged++;
    if (isOpen(segment)) totals.open++;
    if (segment.editable && segment.confirmable) totals.confirmable++;
    if (segment.skipped === null) totals.checkable++;
    if (isUnchecked(segment)) totals.unchecked++;
    if (segment.saved) totals.unsaved++;
    if (segment.conflict) totals.conflicts++;
    if (segment.problem !== null) totals.problems++;
  }
  return { ...totals, all: segments.length, checked: totals.checkable - totals.unchecked };
}

/** Every update repeats these small records, and an equal one should redraw nothing. */
function setIfDifferent<T>(target: Signal<T>, value: T) {
  if (JSON.stringify(target.value) !== JSON.stringify(value)) target.value = value;
}
