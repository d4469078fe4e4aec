import { computed, signal } from "@preact/signals";
import { isOpen, type Job, type Segment } from "./job";
import { matcher } from "./search";

const FILTERS = {
  all: () => true,
  flagged: (segment: Segment) => segment.findings.length > 0,
  open: isOpen,
  unsaved: (segment: Segment) => segment.saved !== null,
};

export interface Criteria {
  filter: keyof typeof FILTERS;
  search: string;
  order: "file" | "risk";
}

export const EVERYTHING = { filter: "all", search: "" } as const;

const TIE_BREAK = 1e-6;

/** Segments of which nothing is known come last. */
const rank = (segment: Segment) =>
  segment.skipped === null && (segment.stage !== "rules" || segment.findings.length)
    ? segment.risk + TIE_BREAK * segment.score
    : -1;

/** Which segments are listed, and in which order. */
export class Listing {
  readonly criteria = signal<Criteria>({ ...EVERYTHING, order: "file" });

  /** A segment that was visited keeps its place, so that mending it does not pull it away. */
  private readonly visited = new Map<string, number>();
  private previous: string[] = [];

  /** The same array for as long as the list is the same. */
  readonly ids = computed(() => {
    const ids = this.select().map((segment) => segment.id);
    const { previous } = this;
    if (ids.length !== previous.length || ids.some((id, index) => id !== previous[index])) {
      this.previous = ids;
    }
    return this.previous;
  });

  constructor(private readonly job: Job) {}

  set(criteria: Partial<Criteria>) {
    this.visited.clear();
    this.criteria.value = { ...this.criteria.value, ...criteria };
  }

  visit(segment: Segment) {
    if (!this.visited.has(segment.id)) this.visited.set(segment.id, rank(segment));
  }

  private select(): Segment[] {
    const { filter, search, order } = this.criteria.value;
    const matches = matcher(search);
    const found = (segment: Segment) =>
      !search || matches(segment.source) || matches(segment.target);
    const listed = this.job.segments.value.filter(
      (segment) => (FILTERS[filter](segment) && found(segment)) || this.visited.has(segment.id),
    );
    const place = (segment: Segment) => this.visited.get(segment.id) ?? rank(segment);
    return order === "risk" ? listed.sort((a, b) => place(b) - place(a)) : listed;
  }
}
