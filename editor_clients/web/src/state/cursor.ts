import { batch, computed, signal } from "@preact/signals";
import type { Finding, Span, Suggestion } from "../protocol";
import type { Job, Segment } from "./job";
import { EVERYTHING, type Criteria, type Listing } from "./listing";
import { isOpen, isUnchecked } from "./tally";

export interface Point {
  x: number;
  y: number;
}

/** Where the caret is wanted: at a span of the target, or at a point on the screen. */
export type Caret = Span | Point;

/** Wordings that the translator has asked for. */
export interface Asked {
  isWhole: boolean;
  options: Suggestion[];
  /** Stands in for them while there are none. */
  note: string;
}

const LARGE_JOB = 5000;
const SEARCH_PAUSE_MS = 200;

export const caretAt = (offset: number): Span => ({ start: offset, end: offset });

/** The open segment, the caret in it, and the finding whose suggestions are shown. */
export class Cursor {
  /** A new object for each wish, so that the same place can be wished for twice. */
  readonly wish = signal<{ caret: Caret | null; focus: boolean }>({ caret: null, focus: true });
  readonly selection = signal<Span>(caretAt(0));
  /** Which suggestion of the shown finding is selected. */
  readonly choice = signal(0);

  readonly asked = signal<Asked | null>(null);

  private readonly id = signal<string | null>(null);
  private readonly shownKey = signal<string | null>(null);
  private waiting: { search: string; timer: number } | undefined;
  /** Where the translator was before searching, until they go to work in another place. */
  private origin: { id: string; caret: Span } | undefined;

  readonly segment = computed(() => {
    const ids = this.listing.ids.value;
    const id = this.id.value;
    if (this.listing.indexOf(id) >= 0) return this.job.get(id);
    // A job opens where work on it left off.
    const resumed = id === null ? this.job.segments.value.find(isOpen) : undefined;
    return resumed ?? this.job.get(ids[0] ?? null);
  });
  readonly index = computed(() => this.listing.indexOf(this.segment.value?.id));
  readonly shown = computed(() =>
    this.segment.value?.findings.find((finding) => finding.key === this.shownKey.value),
  );
  /** Those to choose from, if any are shown. */
  readonly options = computed(() => this.asked.value?.options ?? this.shown.value?.suggestions);
  /** The finding that is shown, or else the one at the caret. */
  readonly finding = computed(() => {
    const { start, end } = this.selection.value;
    const atCaret = (finding: Finding) => finding.start <= start && end <= finding.end;
    return this.shown.value ?? this.segment.value?.findings.find(atCaret);
  });

  constructor(
    private readonly job: Job,
    private readonly listing: Listing,
  ) {}

  /** Opens a segment, lifting the filter if that hides it. */
  open(segment: Segment, caret: Caret = caretAt(0)) {
    batch(() => {
      if (this.listing.indexOf(segment.id) < 0) this.listing.set(EVERYTHING);
      this.hold(segment);
      this.hide();
      this.wish.value = { caret, focus: true };
    });
  }

  /** Keeps a segment open and listed, whatever becomes of its findings. */
  hold(segment: Segment) {
    this.listing.visit(segment);
    this.id.value = segment.id;
  }

  focus() {
    this.wish.value = { caret: null, focus: true };
  }

  /** The keyboard has come to the open segment, which is now the translator's place. */
  arrive() {
    this.origin = undefined;
  }

  /** Changes the list and leaves the keyboard where it is. A new order starts at its top. */
  list(criteria: Partial<Criteria>) {
    batch(() => {
      const open = this.segment.value;
      if (criteria.order) this.origin = undefined;
      else if (open) this.origin ??= { id: open.id, caret: this.selection.value };
      this.listing.set(criteria);
      const ids = this.listing.ids.value;
      const back = this.origin && ids.includes(this.origin.id) ? this.origin : undefined;
      const wanted = criteria.order === "risk" ? ids[0] : back?.id;
      const segment = this.job.get(wanted ?? null) ?? this.segment.value;
      if (segment) this.hold(segment);
      this.hide();
      this.wish.value = { caret: back?.caret ?? null, focus: false };
    });
  }

  /** A large job is searched once typing pauses, so that no key waits for that. */
  search(search: string) {
    clearTimeout(this.waiting?.timer);
    this.waiting = { search, timer: window.setTimeout(() => this.finishSearch(), SEARCH_PAUSE_MS) };
    if (this.job.totals.value.all < LARGE_JOB) this.finishSearch();
  }

  finishSearch() {
    if (!this.waiting) return;
    const { search, timer } = this.waiting;
    clearTimeout(timer);
    this.waiting = undefined;
    this.list({ search });
  }

  /** Widens the list, and goes to the open hit or, without one, back to the translator's place. */
  widen(criteria: Partial<Criteria>) {
    batch(() => {
      const hit = this.segment.value;
      if (hit && hit.id !== this.origin?.id) this.arrive();
      this.list(criteria);
      this.wish.value = { ...this.wish.value, focus: true };
    });
  }

  /** Lists one rule's findings, and shows the first. */
  walk(rule: string) {
    batch(() => {
      this.listing.set({ ...EVERYTHING, rule });
      const first = this.job.get(this.listing.ids.value[0] ?? null);
      const [finding] = first ? this.listing.findingsOf(first) : [];
      if (first && finding) this.select(first, finding);
      this.wish.value = { ...this.wish.value, focus: false };
    });
  }

  step(distance: number) {
    const ids = this.listing.ids.value;
    const index = Math.max(0, Math.min(ids.length - 1, this.index.value + distance));
    const segment = this.job.get(ids[index] ?? null);
    if (segment && index !== this.index.value) this.open(segment);
  }

  /** The nearest listed segment that passes `test`, going round, with the open one last. */
  seek(test: (segment: Segment) => boolean, direction: 1 | -1 = 1): Segment | undefined {
    const ids = this.listing.ids.value;
    for (let distance = 1; distance <= ids.length; distance++) {
      const id = ids.at((this.index.value + direction * distance) % ids.length);
      const segment = this.job.get(id ?? null);
      if (segment && test(segment)) return segment;
    }
    return undefined;
  }

  show(finding: Finding | undefined) {
    this.shownKey.value = finding?.key ?? null;
    this.asked.value = null;
    this.choice.value = 0;
  }

  ask(asked: Asked | null) {
    batch(() => {
      this.hide();
      this.asked.value = asked;
    });
  }

  hide() {
    this.show(undefined);
  }

  choose(distance: number) {
    const count = this.options.value?.length ?? 0;
    if (count) this.choice.value = (this.choice.value + distance + count) % count;
  }

  /** Shows the next or previous finding. Returns how many unchecked segments that passed over. */
  nextFinding(direction: 1 | -1): number | undefined {
    let unchecked = 0;
    const flagged = (segment: Segment) => {
      if (!segment.findings.length && isUnchecked(segment)) unchecked++;
      return this.listing.findingsOf(segment).length > 0;
    };
    const here = this.findingHere(direction);
    const segment = here ? this.segment.value : this.seek(flagged, direction);
    const finding =
      here ?? (segment && this.listing.findingsOf(segment).at(direction > 0 ? 0 : -1));
    if (!segment || !finding) return undefined;
    this.select(segment, finding);
    return unchecked;
  }

  /** Shows the finding at the caret, or else another of the open segment. */
  nearestFinding(): boolean {
    const segment = this.segment.value;
    const finding = this.finding.value ?? this.findingHere(1) ?? segment?.findings[0];
    if (segment && finding) this.select(segment, finding);
    return finding !== undefined;
  }

  /** Selects its words too, so that typing replaces them. */
  private select(segment: Segment, finding: Finding) {
    batch(() => {
      this.open(segment, { start: finding.start, end: finding.end });
      this.show(finding);
    });
  }

  private findingHere(direction: 1 | -1): Finding | undefined {
    const findings = this.segment.value ? this.listing.findingsOf(this.segment.value) : [];
    const shown = this.shown.value ? findings.indexOf(this.shown.value) : -1;
    if (shown >= 0) return findings[shown + direction];
    const { start, end } = this.selection.value;
    return direction > 0
      ? findings.find((finding) => finding.end > end || finding.start >= end)
      : findings.findLast((finding) => finding.start < start);
  }
}
