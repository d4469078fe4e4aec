import type { Content } from "../protocol";

const TYPING_PAUSE_MS = 1000;

interface Place {
  id: string;
  /** Guards against an id that names another segment since the file changed on disk. */
  source: string;
}

export type Step = Place & ({ before: Content; after: Content } | { dismissed: string });

/** One undo history for the whole job. */
export class History {
  private readonly done: Step[] = [];
  private undone: Step[] = [];
  private lastTyped = -Infinity;

  /** Typing without a pause in one segment is one step. */
  record(step: Step, typed = false) {
    const last = this.done.at(-1);
    const continues = typed && performance.now() - this.lastTyped < TYPING_PAUSE_MS;
    if (continues && last?.id === step.id && "after" in last && "after" in step) {
      last.after = step.after;
    } else {
      this.done.push(step);
    }
    this.undone = [];
    this.lastTyped = typed ? performance.now() : -Infinity;
  }

  undo(): Step | undefined {
    return this.shift(this.done, this.undone);
  }

  redo(): Step | undefined {
    return this.shift(this.undone, this.done);
  }

  private shift(from: Step[], to: Step[]): Step | undefined {
    const step = from.pop();
    if (step) to.push(step);
    this.lastTyped = -Infinity;
    return step;
  }
}
