import type { Content, Dismissal, Span } from "../protocol";

interface Place {
  id: string;
  /** Guards against an id that names another segment since the file changed on disk. */
  source: string;
}

/** How the text field came by a change. */
export interface Stroke {
  /** `block` is text that comes or goes in one piece: a paste, a cut, a composition. */
  kind: "insert" | "backspace" | "delete" | "block";
  /** The selection before the change, and after it. */
  from: Span;
  to: Span;
}

export interface Edit extends Place {
  before: Content;
  after: Content;
  stroke?: Stroke | undefined;
}

/** What changes no text, and so is never a host's to undo. */
export type Choice = { dismissed: Dismissal[] } | { rule: string; on: boolean };

export type Step = Edit | { edits: Edit[] } | Choice;

export const isChoice = (step: Step): step is Choice => "dismissed" in step || "rule" in step;

function continues(last: Edit, next: Edit): boolean {
  const [earlier, later] = [last.stroke, next.stroke];
  if (!earlier || later?.kind !== earlier.kind || later.kind === "block") return false;
  const { start, end } = later.from;
  if (last.id !== next.id || start !== end || start !== earlier.to.end) return false;
  // Someone else may have changed the text in between. A final line break is the server's own.
  if (last.after.target.text.trimEnd() !== next.before.target.text.trimEnd()) return false;
  if (last.after.confirmed !== next.before.confirmed) return false;
  const beginsWord = /^\s\S/.test(next.after.target.text.slice(start - 1, start + 1));
  return later.kind !== "insert" || !beginsWord;
}

/** One undo history for the whole job. */
export class History {
  private readonly done: Step[] = [];
  private undone: Step[] = [];
  /** The step that typing may still add to. */
  private open: Edit | undefined;

  /** A typed word is one step, and so is a run of deletions. Says whether a new step began. */
  record(step: Step): boolean {
    const { open } = this;
    this.undone = [];
    if (open?.stroke && "after" in step && step.stroke && continues(open, step)) {
      open.after = step.after;
      open.stroke = { ...open.stroke, to: step.stroke.to };
      return false;
    }
    this.done.push(step);
    this.open = "after" in step ? step : undefined;
    return true;
  }

  /** Whatever is typed next begins a new step. */
  endStep() {
    this.open = undefined;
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
    this.endStep();
    return step;
  }
}
