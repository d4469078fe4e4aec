import { render } from "preact";
import type { Host } from "./host";
import { handleKey } from "./shortcuts";
import { Workbench } from "./state/workbench";
import "./styles/index.css";
import { App } from "./view/App";
import { Home } from "./home/Home";

/** Fills the page with the bilingual editor. */
export function startEditor(root: HTMLElement, host: Host): void {
  const bench = new Workbench(host);
  document.addEventListener("keydown", (event) => handleKey(bench, event), { capture: true });
  window.addEventListener("focus", () => bench.sync.refresh());
  render(<App bench={bench} />, root);
  host.connect(bench.sync);
}

/** Fills the page with the start page, on which a job is chosen. */
export function startHome(root: HTMLElement, host: Host): void {
  render(<Home host={host} />, root);
}
