import { startEditor } from "apeqe-editor";
import type { Listener } from "../../../web/src/host";
import type { Call, Command, FromPage, ToPage } from "../messages";

const extension = acquireVsCodeApi();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
let calls = 0;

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

const run = (command: Command) => () => call<undefined>({ type: "command", command });

startEditor(document.body, {
  connect(listener) {
    window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => receive(listener, data));
    post({ type: "ready" });
  },
  request: (method, params) => call({ type: "request", method, params }),
  apply: (changes) => call({ type: "apply", changes }),
  commands: { save: () => void run("save")(), undo: run("undo"), redo: run("redo"), startStep() {} },
});
