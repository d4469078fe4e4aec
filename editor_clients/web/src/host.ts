import type { Change, LeftOver, Requests } from "./protocol";

/** What the editor needs from its surroundings: a browser tab, or a view in another editor. */
export interface Host {
  /** Starts the conversation. The host calls `listener.connected` once requests can be sent. */
  connect(listener: Listener): void;
  /** Sends a request to the server. The host adds the document's `uri` to `params`. */
  request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
  ): Promise<Requests[M]["result"]>;
  /** Puts changes into the document. The editor waits for one call before it makes the next. */
  apply(changes: Change[]): Promise<void>;
  /** Shows another job, or with null the start page. Only the workbench's own host can. */
  navigate?: (job: string | null) => void;
  /** The host's own commands. Without them the server holds the file, and the editor undoes. */
  commands?: Commands;
  /** A place that outlives the page, for typing that has not reached the server. */
  unsent?: {
    store(changes: Change[]): void;
    /**
     * Hands `send` what other pages left behind, and forgets that once it has succeeded.
     * `stranded` is only what was typed without a connection.
     */
    handOver?<T>(send: (leftOver: LeftOver) => Promise<T>, which: "all" | "stranded"): Promise<T>;
  };
}

export interface Commands {
  save(): void;
  /** Undoes one step, and resolves once the rows show that. */
  undo(): Promise<void>;
  redo(): Promise<void>;
  /** The next change begins a new step of the history. */
  startStep(): void;
}

export interface Listener {
  connected(): void;
  /** `advice` tells the user what to do about it. */
  disconnected(advice?: string): void;
  /** A notification from the server. Those that the editor does not know are ignored. */
  notified(method: string, params: unknown): void;
}
