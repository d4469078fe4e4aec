import type { Change, LeftOver } from "../protocol";

const FORMAT_VERSION = 2;

interface Stored {
  changes: Change[];
  /** Whether its tab had no connection, and so may never send it. */
  stranded: boolean;
}

/** What is stored, by the format's version. */
interface Formats {
  1: unknown[];
  2: Stored;
}

/** Typing that has not reached the server, in the browser's storage, under one key for each tab. */
export class Unsent {
  private readonly key: string;
  private unprotected = false;

  /** `onTaken` is called when a newer tab has taken this one's typing over. */
  constructor(
    private readonly file: string,
    private readonly isConnected: () => boolean,
    onTaken: () => void,
  ) {
    this.key = this.prefix(FORMAT_VERSION) + crypto.randomUUID();
    window.addEventListener("storage", ({ key, newValue }) => {
      if (key === this.key && newValue === null) onTaken();
    });
    window.addEventListener("beforeunload", (event) => {
      if (this.unprotected) event.preventDefault();
    });
  }

  async handOver<T>(send: (leftOver: LeftOver) => Promise<T>, which: "all" | "stranded") {
    const old = this.read(1);
    const current = this.read(FORMAT_VERSION).filter(
      ({ value }) => which === "all" || value.stranded,
    );
    const result = await send({
      changes: current.flatMap(({ value }) => value.changes),
      changesV1: old.flatMap(({ value }) => value),
    });
    for (const { key, json } of [...old, ...current]) {
      // Its tab may have stored more meanwhile.
      if (localStorage.getItem(key) === json) localStorage.removeItem(key);
    }
    return result;
  }

  private prefix(version: number) {
    return `apeqe.unsent.v${version}.${this.file}.`;
  }

  private read<V extends keyof Formats>(
    version: V,
  ): { key: string; json: string; value: Formats[V] }[] {
    try {
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix(version)) && key !== this.key)
        .map((key) => ({ key, json: localStorage.getItem(key) ?? "" }))
        .map((item) => ({ ...item, value: JSON.parse(item.json) as Formats[V] }));
    } catch {
      return [];
    }
  }

  store(changes: Change[]) {
    const stored: Stored = { changes, stranded: !this.isConnected() };
    try {
      if (changes.length) localStorage.setItem(this.key, JSON.stringify(stored));
      else localStorage.removeItem(this.key);
      this.unprotected = false;
    } catch {
      // Storage is full or switched off, so closing the tab has to ask first.
      this.unprotected = changes.length > 0;
    }
  }
}
