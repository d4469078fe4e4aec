import { signal } from "@preact/signals";

export interface Notice {
  tone: "info" | "warning" | "error";
  text: string;
}

const HINT_MS = 3000;

/** What the editor has to say. */
export class Notices {
  /** Stays until it is closed or replaced. */
  readonly banner = signal<Notice | null>(null);
  /** Goes by itself. */
  readonly hint = signal("");
  /** Whether the hint is about a step that is worth an Undo button. */
  readonly hintUndoes = signal(false);
  /** For screen readers alone. */
  readonly spoken = signal("");
  private timer = 0;

  show(tone: Notice["tone"], text: string) {
    this.banner.value = { tone, text };
  }

  fail(error: unknown) {
    this.show("error", messageOf(error));
  }

  flash(text: string, canUndo = false) {
    this.hintUndoes.value = canUndo;
    this.hint.value = text;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => (this.hint.value = ""), HINT_MS * (canUndo ? 2 : 1));
  }
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

export const figure = (value: number) => value.toLocaleString("en");

export const counted = (value: number, noun: string) =>
  `${figure(value)} ${noun}${value === 1 ? "" : "s"}`;
