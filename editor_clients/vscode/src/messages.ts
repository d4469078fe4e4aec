/** What passes between the extension and the page of a bilingual view. */

import type { Change } from "../../web/src/protocol";

/** Each is answered by a `result` or an `error` with its id. */
export type Call =
  | { type: "request"; method: string; params: object }
  | { type: "flush" | "save" | "undo" | "redo" };

export type FromPage =
  | { type: "ready" }
  | { type: "change"; change: Change; startsStep: boolean }
  | (Call & { id: number });

export type ToPage =
  | { type: "connected" }
  | { type: "disconnected"; advice?: string }
  | { type: "notification"; method: string; params: unknown }
  | { type: "result"; id: number; result: unknown }
  | { type: "error"; id: number; message: string };
