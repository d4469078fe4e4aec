import { signal } from "@preact/signals";
import type { Finding, Row } from "../protocol";
import type { Segment } from "./job";

/** Whether the segment is still the translator's to confirm. */
export const isOpen = (row: Row) => row.editable && row.confirmable && !row.confirmed;

export const isUnchecked = (row: Row) => row.skipped === null && row.stage === "rules";

const NOTHING = {
  all: 0,
  flagged: 0,
  findings: 0,
  open: 0,
  /** Those that have a status and are the translator's, in any tool. */
  confirmable: 0,
  confirmed: 0,
  checkable: 0,
  checked: 0,
  changed: 0,
  unsaved: 0,
  conflicts: 0,
  problems: 0,
};

export type Totals = typeof NOTHING;

function add(totals: Totals, segment: Segment, times: number) {
  const hasStatus =
    segment.confirmable && (segment.toolNumber ? !segment.locked : segment.editable);
  totals.all += times;
  totals.findings += times * segment.findings.length;
  if (segment.findings.length) totals.flagged += times;
  if (isOpen(segment)) totals.open += times;
  if (hasStatus) totals.confirmable += times;
  if (hasStatus && segment.confirmed) totals.confirmed += times;
  if (segment.skipped === null) totals.checkable += times;
  if (segment.skipped === null && !isUnchecked(segment)) totals.checked += times;
  if (segment.original !== null) totals.changed += times;
  if (segment.saved) totals.unsaved += times;
  if (segment.conflict) totals.conflicts += times;
  if (segment.problem !== null) totals.problems += times;
}

/** One rule's findings. */
export interface Group {
  rule: string;
  severity: Finding["severity"];
  count: number;
  fixable: number;
}

/** Counts the job's segments, each file's and each rule's findings, at the price of those that change. */
export class Tally {
  readonly job = signal(NOTHING);
  /** By path, in the job's order. Only the totals that have changed are new objects. */
  readonly files = signal<ReadonlyMap<string, Totals>>(new Map());

  readonly rules = signal<ReadonlyMap<string, Group>>(new Map());

  clear() {
    this.rules.value = new Map();
    this.job.value = NOTHING;
    this.files.value = new Map();
  }

  exchange(before: Segment[], after: Segment[]) {
    const job = { ...this.job.peek() };
    const changed = new Map<string, Totals>();
    const rules = new Map(this.rules.peek());
    const count = (segment: Segment, times: number) => {
      const { path } = segment;
      const file = changed.get(path) ?? { ...(this.files.peek().get(path) ?? NOTHING) };
      changed.set(path, file);
      add(job, segment, times);
      add(file, segment, times);
      for (const { rule, severity, suggestions } of segment.findings) {
        const { count = 0, fixable = 0 } = rules.get(rule) ?? {};
        const fixes = segment.editable && suggestions.length ? times : 0;
        rules.set(rule, { rule, severity, count: count + times, fixable: fixable + fixes });
      }
    };
    for (const segment of before) count(segment, -1);
    for (const segment of after) count(segment, 1);
    if (!changed.size) return;
    const differs = (a: object, b?: object) => JSON.stringify(a) !== JSON.stringify(b);
    if (differs([...rules], [...this.rules.peek()])) this.rules.value = rules;
    if (differs(job, this.job.peek())) this.job.value = job;
    if ([...changed].some(([path, totals]) => differs(totals, this.files.peek().get(path)))) {
      this.files.value = new Map([...this.files.peek(), ...changed]);
    }
  }
}
