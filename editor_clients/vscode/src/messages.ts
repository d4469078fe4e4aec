/** What passes between the extension and the page of a bilingual view. */

import type { Change } from "../../web/src/protocol";

export type Command = "save" | "undo" | "redo";

/** Each is answered by a `result` or an `error` with its id. */
export type Call =
  | { type: "request"; method: string; params: object }
  | { type: "apply"; changes: Change[] }
  | { type: "command"; command: Command };

export type FromPage = { type: "ready" } | (Call & { id: number });

export type ToPage =
  | { type: "connected" }
  | { type: "disconnected"; advice?: string }
  | { type: "notification"; method: string; params: unknown }
  | { type: "result"; id: number; result: unknown }
  | { type: "error"; id: number; message: string };
