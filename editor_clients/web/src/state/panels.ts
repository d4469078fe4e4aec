import { computed, effect, signal } from "@preact/signals";
import type { Job, Segment } from "./job";
import type { Proposal } from "./proposals";

export type Tab = "files" | "findings" | "reference" | "memory";

export type Dialog =
  | { kind: "preview"; title: string; proposals: Proposal[] }
  | { kind: "replace"; find: string }
  | { kind: "term"; segment: Segment; source: string; target: string }
  /** `name` is that of one file in a folder, or empty for the whole job. */
  | { kind: "settings"; name: string };

const ROOM_FOR_A_PANEL = 900;

/** What is open beside and above the rows, and how much the rows show. */
export class Panels {
  readonly tab = signal<Tab | null>(null);
  readonly dialog = signal<Dialog | null>(null);
  readonly showsChanges = signal(false);
  readonly showsSpaces = signal(false);
  /** The concordance's search. It is a new object whenever the keyboard is wanted there. */
  readonly query = signal({ words: "", focus: false });
  /** Counts the changes to the glossary, after which the terms are asked for again. */
  readonly termsAdded = signal(0);
  readonly hasFiles = computed(
    () => !!this.job.state.value?.isFolder || this.job.tally.files.value.size > 1,
  );

  constructor(private readonly job: Job) {
    const stop = effect(() => {
      if (!job.totals.value.all) return;
      const useful = job.isWatched.peek() ? "findings" : this.hasFiles.peek() ? "files" : null;
      if (innerWidth >= ROOM_FOR_A_PANEL) this.tab.value = this.tab.peek() ?? useful;
      stop();
    });
  }

  lookUp(words: string) {
    this.tab.value = "reference";
    this.query.value = { words: words || this.query.value.words, focus: true };
  }
}
