import { render } from "preact";
import type { Host } from "./host";
import { handleKey } from "./shortcuts";
import { Workbench } from "./state/workbench";
import "./styles/index.css";
import { App } from "./view/App";

/** Fills the page with the bilingual editor. */
export function startEditor(root: HTMLElement, host: Host): void {
  const bench = new Workbench(host);
  document.addEventListener("keydown", (event) => handleKey(bench, event), { capture: true });
  window.addEventListener("focus", () => bench.sync.refresh());
  render(<App bench={bench} />, root);
  host.connect(bench.sync);
}
