import { computed, signal } from "@preact/signals";
import type { Finding } from "../protocol";
import type { Job, Segment } from "./job";
import { matcher } from "./search";
import { isOpen } from "./tally";

const FILTERS = {
  all: () => true,
  flagged: (segment: Segment) => segment.findings.length > 0,
  open: isOpen,
  unsaved: (segment: Segment) => segment.saved !== null,
  changed: (segment: Segment) => segment.original !== null,
};

export interface Criteria {
  filter: keyof typeof FILTERS;
  search: string;
  order: "file" | "risk";
  /** Only the file with this path, and only the segments with this rule's findings. */
  path: string | null;
  rule: string | null;
}

export const EVERYTHING = { filter: "all", search: "", path: null, rule: null } as const;

const TIE_BREAK = 1e-6;

/** Segments of which nothing is known come last. */
const rank = (segment: Segment) =>
  segment.skipped === null && (segment.stage !== "rules" || segment.findings.length)
    ? segment.risk + TIE_BREAK * segment.score
    : -1;

interface Selection {
  segments: readonly Segment[];
  criteria: Criteria | undefined;
  /** For each segment, what it is sorted by, or null if it is not listed. */
  places: (number | null)[];
  ids: string[];
}

/** Which segments are listed, and in which order. */
export class Listing {
  readonly criteria = signal<Criteria>({ ...EVERYTHING, order: "file" });

  /** A segment that was visited keeps its place, so that mending it does not pull it away. */
  private readonly visited = new Map<string, number>();
  private last: Selection = { segments: [], criteria: undefined, places: [], ids: [] };

  /** The same array for as long as the list is the same. */
  readonly ids = computed(() => {
    const [segments, criteria] = [this.job.segments.value, this.criteria.value];
    const { last } = this;
    const placeOf = this.placing(criteria);
    // A keystroke changes one segment, and seldom its place.
    const isAsBefore = (segment: Segment, index: number) =>
      segment === last.segments[index] ||
      (segment.id === last.segments[index]?.id && placeOf(segment) === last.places[index]);
    const isAlike = criteria === last.criteria && segments.length === last.segments.length;
    if (isAlike && segments.every(isAsBefore)) {
      last.segments = segments;
      return last.ids;
    }
    const places = segments.map(placeOf);
    const listed = [...places.keys()].filter((index) => places[index] !== null);
    if (criteria.order === "risk") listed.sort((a, b) => (places[b] ?? 0) - (places[a] ?? 0));
    const ids = listed.map((index) => segments[index]?.id ?? "");
    const isSame = ids.length === last.ids.length && ids.every((id, n) => id === last.ids[n]);
    this.last = { segments, criteria, places, ids: isSame ? last.ids : ids };
    return this.last.ids;
  });
  private readonly indexes = computed(() => new Map(this.ids.value.map((id, n) => [id, n])));

  constructor(private readonly job: Job) {}

  set(criteria: Partial<Criteria>) {
    this.visited.clear();
    this.criteria.value = { ...this.criteria.value, ...criteria };
  }

  visit(segment: Segment) {
    if (!this.visited.has(segment.id)) this.visited.set(segment.id, rank(segment));
  }

  /** -1 if it is not listed. */
  indexOf(id: string | null | undefined): number {
    return this.indexes.value.get(id ?? "") ?? -1;
  }

  /** Of a segment's findings, those that the list is about. */
  findingsOf({ findings }: Segment): Finding[] {
    const { rule } = this.criteria.value;
    return rule === null ? findings : findings.filter((finding) => finding.rule === rule);
  }

  private placing({ filter, search, order, path, rule }: Criteria) {
    const matches = matcher(search);
    const isListed = (segment: Segment) =>
      FILTERS[filter](segment) &&
      (path === null || segment.path === path) &&
      (rule === null || segment.findings.some((finding) => finding.rule === rule)) &&
      (!search || matches(segment.source) || matches(segment.target));
    return (segment: Segment): number | null => {
      const visited = this.visited.get(segment.id);
      if (visited === undefined && !isListed(segment)) return null;
      return order === "risk" ? (visited ?? rank(segment)) : 0;
    };
  }
}
