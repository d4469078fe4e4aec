import type { Tab } from "../state/panels";
import type { Workbench } from "../state/workbench";
import { moveByArrows, stop } from "../view/arrows";
import { Icon } from "../view/Icon";
import { Files } from "./Files";
import { Findings } from "./Findings";
import { Memory } from "./Memory";
import { Reference } from "./Reference";

const TABS = {
  files: ["Files", "folder", Files],
  findings: ["Findings", "flag", Findings],
  reference: ["Look up", "book", Reference],
  memory: ["Memory", "bulb", Memory],
} as const;

/** The rail at the window's edge, and the one panel that it has opened. */
export function Side({ bench }: { bench: Workbench }) {
  const { panels } = bench;
  const open = panels.tab.value;
  const tabs = (Object.keys(TABS) as Tab[]).filter(
    (tab) => tab !== "files" || panels.hasFiles.value,
  );
  const Panel = open && TABS[open][2];
  return (
    <aside class="side" aria-label="Side panel">
      <div
        class="rail"
        role="toolbar"
        aria-orientation="vertical"
        aria-label="Panels"
        onKeyDown={moveByArrows}
      >
        {tabs.map((tab) => (
          <button
            key={tab}
            aria-expanded={tab === open}
            {...stop(tab === (open ?? tabs[0]))}
            onClick={() => (panels.tab.value = tab === open ? null : tab)}
          >
            <Icon name={TABS[tab][1]} />
            {TABS[tab][0]}
          </button>
        ))}
        <span class="spacer" />
        {bench.host.navigate && (
          <button
            aria-haspopup="dialog"
            {...stop(false)}
            onClick={() => (panels.dialog.value = { kind: "settings", name: "" })}
          >
            <Icon name="sliders" />
            Settings
          </button>
        )}
      </div>
      {Panel && (
        <section class="panel" aria-label={TABS[open][0]}>
          <Panel bench={bench} />
        </section>
      )}
    </aside>
  );
}
