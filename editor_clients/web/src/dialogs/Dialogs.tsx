import { useLayoutEffect } from "preact/hooks";
import type { Workbench } from "../state/workbench";
import { Preview, Replace } from "./Preview";
import { Settings } from "./Settings";
import { Term } from "./Term";

export function Dialogs({ bench }: { bench: Workbench }) {
  const dialog = bench.panels.dialog.value;
  const isOpen = dialog !== null;
  // The control that opened it may be gone by then.
  useLayoutEffect(
    () => (isOpen ? () => queueMicrotask(() => bench.cursor.focus()) : undefined),
    [isOpen],
  );
  switch (dialog?.kind) {
    case "preview":
      return <Preview bench={bench} {...dialog} />;
    case "replace":
      return <Replace bench={bench} {...dialog} />;
    case "term":
      return <Term bench={bench} {...dialog} />;
    case "settings":
      return <Settings bench={bench} {...dialog} />;
    default:
      return null;
  }
}
