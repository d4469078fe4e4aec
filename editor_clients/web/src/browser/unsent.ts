import type { Change } from "../protocol";

const FORMAT_VERSION = 1;

/** Typing that has not reached the server, in the browser's storage, under one key for each tab. */
export class Unsent {
  private readonly prefix: string;
  private readonly key: string;
  private taken: string[] = [];
  private unprotected = false;

  /** `onTaken` is called when a newer tab has taken this one's typing over. */
  constructor(file: string, onTaken: () => void) {
    this.prefix = `apeqe.unsent.v${FORMAT_VERSION}.${file}.`;
    this.key = this.prefix + crypto.randomUUID();
    window.addEventListener("storage", ({ key, newValue }) => {
      if (key === this.key && newValue === null) onTaken();
    });
    window.addEventListener("beforeunload", (event) => {
      if (this.unprotected) event.preventDefault();
    });
  }

  /** What other tabs left behind. It is removed by the next `store`, once the server has it. */
  take(): Change[] {
    try {
      const keys = Object.keys(localStorage);
      this.taken = keys.filter((key) => key.startsWith(this.prefix) && key !== this.key);
      return this.taken.flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]") as Change[]);
    } catch {
      return [];
    }
  }

  store(changes: Change[]) {
    try {
      if (changes.length) localStorage.setItem(this.key, JSON.stringify(changes));
      else localStorage.removeItem(this.key);
      for (const key of this.taken.splice(0)) localStorage.removeItem(key);
      this.unprotected = false;
    } catch {
      // Storage is full or switched off, so closing the tab has to ask first.
      this.unprotected = changes.length > 0;
    }
  }
}
