import type { Change } from "../protocol";

const FORMAT_VERSION = 1;

/** Typing that has not reached the server, in the browser's storage, under one key for each tab. */
export class Unsent {
  private readonly prefix: string;
  private readonly key: string;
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

  async handOver<T>(send: (changes: Change[]) => Promise<T>): Promise<T> {
    const leftOver = this.leftOver();
    const result = await send([...leftOver.values()].flat());
    for (const key of leftOver.keys()) localStorage.removeItem(key);
    return result;
  }

  private leftOver(): Map<string, Change[]> {
    try {
      const keys = Object.keys(localStorage).filter(
        (key) => key.startsWith(this.prefix) && key !== this.key,
      );
      const read = (key: string) => JSON.parse(localStorage.getItem(key) ?? "[]") as Change[];
      return new Map(keys.map((key) => [key, read(key)]));
    } catch {
      return new Map();
    }
  }

  store(changes: Change[]) {
    try {
      if (changes.length) localStorage.setItem(this.key, JSON.stringify(changes));
      else localStorage.removeItem(this.key);
      this.unprotected = false;
    } catch {
      // Storage is full or switched off, so closing the tab has to ask first.
      this.unprotected = changes.length > 0;
    }
  }
}
