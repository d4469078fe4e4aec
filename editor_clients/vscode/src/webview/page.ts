import { startEditor } from "apeqe-editor";
import type { Listener } from "../../../web/src/host";
import type { Change } from "../../../web/src/protocol";
import type { Call, FromPage, ToPage } from "../messages";

/** How long the focus may take to move to VS Code. */
const HANDOVER_MS = 2000;

const extension = acquireVsCodeApi();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let calls = 0;
const posted = new WeakSet<Change>();
let startsStep = true;

const post = (message: FromPage) => extension.postMessage(message);

function call<T>(message: Call): Promise<T> {
  return new Promise((resolve, reject) => {
    waiting.set(++calls, { resolve, reject });
    post({ ...message, id: calls });
  });
}

function receive(listener: Listener, message: ToPage) {
  switch (message.type) {
    case "connected":
      return listener.connected();
    case "disconnected":
      return listener.disconnected(message.advice);
    case "notification":
      return listener.notified(message.method, message.params);
    case "result":
      waiting.get(message.id)?.resolve(message.result);
      break;
    case "error":
      waiting.get(message.id)?.reject(new Error(message.message));
  }
  waiting.delete(message.id);
}

/** The extension gets each change as it is made, so closing the tab cannot lose one. */
function postChanges(changes: Change[]) {
  for (const change of changes.filter((each) => !posted.has(each))) {
    posted.add(change);
    post({ type: "change", change, startsStep });
    startsStep = false;
  }
}

/** VS Code hears of a key a moment later. What is typed for its palette must not land here. */
function yieldToPalette({ key, code, ctrlKey, metaKey, altKey, shiftKey, target }: KeyboardEvent) {
  const isPalette = key === "F1" ? !shiftKey : code === "KeyP" && (ctrlKey || metaKey) && !altKey;
  if (!isPalette || !(target instanceof HTMLElement)) return;
  target.blur();
  const resume = () => {
    if (document.hasFocus() && document.activeElement === document.body) target.focus();
  };
  window.addEventListener("focus", resume, { once: true });
  setTimeout(resume, HANDOVER_MS);
}

window.addEventListener("keydown", yieldToPalette);

startEditor(document.body, {
  connect(listener) {
    window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => receive(listener, data));
    post({ type: "ready" });
  },
  request: (method, params) => call({ type: "request", method, params }),
  apply(changes) {
    postChanges(changes);
    return call({ type: "flush" });
  },
  unsent: { store: postChanges },
  commands: {
    save: () => void call({ type: "save" }),
    undo: () => call({ type: "undo" }),
    redo: () => call({ type: "redo" }),
    startStep: () => (startsStep = true),
  },
});
