import { batch, computed, signal, type Signal } from "@preact/signals";
import type {
  Change,
  Checking,
  Content,
  Dismissal,
  File,
  JobState,
  Outline,
  Row,
  State,
  Text,
  Update,
} from "../protocol";
import { fromWire, moveFindings, OBJECT, sameContent, sameText } from "../text";
import { Clocks } from "./clocks";
import { prepared } from "./search";
import { Tally } from "./tally";

/** A row as it is shown: with the typing and the dismissals that the server has yet to see. */
export interface Segment extends Row, Place {
  /** The translation as it came, if it has been changed since. */
  original: string | null;
}

interface Place {
  /** Counts from 1 in its file, unless it is the number that a watched file's tool shows. */
  number: string;
  /** The id of its file. */
  file: string;
  /** The name of that, or of the file in a package. A job that is one plain file has none. */
  path: string;
}

interface Placed {
  row: Row;
  place: Place;
}

const WITHOUT_MODEL = ["modelMissing", "noModel", "modelFailed"];
const VERDICTS = ["rejected", "signed-off"];

/** The job, as the server reports it and the translator changes it. */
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
  readonly tally = new Tally();
  readonly totals = this.tally.job;
  readonly files = signal<ReadonlyMap<string, File>>(new Map());
  /** Null where an editor holds the text. */
  readonly state = signal<JobState | null>(null);
  readonly isWatched = computed(() => !!this.state.value?.isWatched);

  private rows: Row[] = [];
  private places: Place[] = [];
  private indexes = new Map<string, number>();
  /** The files that the server has sent over this connection. */
  private readonly current = new Set<string>();
  /** Each segment's source and translation as they first came. */
  private readonly firsts = new Map<string, { source: string; target: string }>();
  private deferred: string[] | undefined;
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

  /** Takes all the rows of one file. */
  load({ rows, ...rest }: Update) {
    const [file] = rest.files;
    if (!file) return;
    const known = [...this.files.value.values()];
    const comesLast = known.every(({ id, order }) => id !== file.id && order < file.order);
    const added = rows.map((row, index) => {
      const path = [file.name, row.member].filter(Boolean).join(" › ");
      const place = { number: row.toolNumber ?? `${index + 1}`, file: file.id, path };
      return { row: fromWire(row), place };
    });
    this.current.add(file.id);
    batch(() => {
      this.update({ ...rest, rows: [] });
      if (comesLast) this.append(added);
      else this.rebuild((id) => id !== file.id, added);
    });
  }

  /** Around a new connection's first answer: the files that it does not send are gone. */
  async reopening<T>(open: () => Promise<T>): Promise<T> {
    this.current.clear();
    const result = await open();
    const left = [...this.files.value].filter(([id]) => this.current.has(id));
    if (left.length === this.files.value.size) return result;
    batch(() => {
      this.files.value = new Map(left);
      this.rebuild((id) => this.current.has(id), []);
    });
    return result;
  }

  /** Machine translations from before the job was opened. */
  setOriginals(originals: [id: string, mt: string][]) {
    for (const [id, target] of originals) {
      const first = this.firsts.get(id);
      if (first) first.target = target;
    }
    this.redraw(originals.map(([id]) => id));
  }

  /** Many changes are drawn once. */
  together(change: () => void) {
    const ids: string[] = (this.deferred = []);
    try {
      change();
    } finally {
      this.deferred = undefined;
      this.redraw(ids);
    }
  }

  update({ outline, files, job, rows, checking, orphans, warning, troubles, memory }: Update) {
    for (const row of rows) {
      const index = this.indexes.get(row.id);
      const known = this.rows[index ?? -1];
      if (index === undefined || !known) continue;
      // What is worked out from a text is kept with its object.
      const kept = (side: "source" | "target") =>
        JSON.stringify(known[side]) === JSON.stringify(row[side]) ? known[side] : row[side];
      this.rows[index] = fromWire({ ...row, source: kept("source"), target: kept("target") });
    }
    batch(() => {
      setIfDifferent(this.outline, outline);
      if (files.length) {
        const news = files.map((file) => [file.id, file] as const);
        this.files.value = new Map([...this.files.value, ...news]);
      }
      if (job) this.state.value = job;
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

  setHidden(findings: Dismissal[], hidden: boolean) {
    for (const { id, key } of findings) {
      if (hidden) this.hidden.add(key + id);
      else this.hidden.delete(key + id);
    }
    this.redraw(findings.map(({ id }) => id));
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

  private append(added: Placed[]) {
    const segments = added.map(({ row, place }) => {
      this.indexes.set(row.id, this.rows.push(row) - 1);
      this.places.push(place);
      [row.source, row.target].forEach(prepared);
      return this.derive(row, place);
    });
    this.segments.value = this.segments.value.concat(segments);
    this.tally.exchange([], segments);
  }

  private rebuild(keeps: (file: string) => boolean, added: Placed[]) {
    const kept = this.rows.flatMap((row, index) => {
      const place = this.places[index];
      return place && keeps(place.file) ? [{ row, place }] : [];
    });
    const order = ({ place }: Placed) => this.files.peek().get(place.file)?.order ?? 0;
    [this.rows, this.places, this.indexes] = [[], [], new Map<string, number>()];
    this.segments.value = [];
    this.tally.clear();
    this.append(kept.concat(added).sort((a, b) => order(a) - order(b)));
  }

  private redraw(ids: string[]) {
    if (this.deferred) for (const id of ids) this.deferred.push(id);
    if (this.deferred || !ids.length) return;
    const segments = this.segments.value.slice();
    const [before, after]: [Segment[], Segment[]] = [[], []];
    for (const id of ids) {
      const index = this.indexes.get(id) ?? -1;
      const [row, place, old] = [this.rows[index], this.places[index], segments[index]];
      if (!row || !place || !old) continue;
      before.push(old);
      after.push((segments[index] = this.derive(row, place)));
    }
    batch(() => {
      this.segments.value = segments;
      this.tally.exchange(before, after);
    });
  }

  private original({ id, source, saved, target: own }: Row, target: Text): string | null {
    let first = this.firsts.get(id);
    if (first?.source !== source.text) {
      this.firsts.set(id, (first = { source: source.text, target: (saved?.target ?? own).text }));
    }
    return first.target === target.text ? null : first.target.replaceAll(OBJECT, "");
  }

  private derive(row: Row, place: Place): Segment {
    const findings = row.findings.filter((finding) => !this.hidden.has(finding.key + row.id));
    const segment = { ...row, ...place, findings, original: this.original(row, row.target) };
    const change = this.pending.get(row.id);
    if (change?.source !== row.source.text) return segment;
    const saved = row.saved ?? stateOf(row);
    const toggled = change.confirmed ? "confirmed" : "draft";
    return {
      ...segment,
      target: change.target,
      original: this.original(row, change.target),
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

/** Every update repeats these small records, and an equal one should redraw nothing. */
function setIfDifferent<T>(target: Signal<T>, value: T) {
  if (JSON.stringify(target.value) !== JSON.stringify(value)) target.value = value;
}
