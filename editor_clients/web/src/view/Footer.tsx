import { counted, figure } from "../state/notices";
import type { Workbench } from "../state/workbench";
import { HELP_KEYS, keysIn, openHelp } from "../shortcuts";
import { Icon } from "./Icon";
import { Keys } from "./Keys";
import { capitalised, plain } from "./plain";

function Checking({ bench }: { bench: Workbench }) {
  const checking = bench.job.checking.value;
  const { checked, checkable } = bench.job.totals.value;
  if (bench.sync.link.value !== "connected" || !checking) {
    return <span class="checking">Not connected</span>;
  }
  if (checking.state !== "checking" && checking.state !== "ready") {
    const busy = checking.state === "loading" || checking.state === "downloading";
    return (
      <span class={busy ? "checking busy" : "checking"}>
        {capitalised(plain(bench.host, checking.message))}{" "}
        {bench.host.navigate && checking.message.includes("apeqe models install") && (
          <button
            class="link"
            onClick={() => (bench.panels.dialog.value = { kind: "settings", name: "" })}
          >
            Get a model…
          </button>
        )}
      </span>
    );
  }
  return (
    <span class={checked < checkable ? "checking busy" : "checking done"}>
      {figure(checked)} of {figure(checkable)} checked on this computer. A segment without findings
      can still be wrong.
    </span>
  );
}

function Memory({ name }: { name: string | null }) {
  const title = "Your corrections and dismissals are kept here, apart from those of other memories";
  return name === null ? (
    <span class="memory">Memory off</span>
  ) : (
    <span class="memory" title={title}>
      Memory: <bdi>{name}</bdi>
    </span>
  );
}

function IgnoredRules({ bench }: { bench: Workbench }) {
  const ignored = bench.job.checking.value?.ignored ?? [];
  if (!ignored.length) return null;
  const onChange = ({ currentTarget: select }: { currentTarget: HTMLSelectElement }) => {
    bench.switchRule(select.value, true);
    select.value = "";
    bench.cursor.focus();
  };
  return (
    <select aria-label="Switch a rule on again" onChange={onChange}>
      <option value="">{counted(ignored.length, "rule")} off</option>
      {ignored.map((rule) => (
        <option key={rule} value={rule}>
          Switch on: {bench.titleOf(rule)}
        </option>
      ))}
    </select>
  );
}

export function Footer({ bench }: { bench: Workbench }) {
  return (
    <footer class="footer">
      <Checking bench={bench} />
      <span class="spacer" />
      <IgnoredRules bench={bench} />
      <Memory name={bench.job.memory.value} />
      <span class="tip">
        <Keys keys="F8" /> Next finding
      </span>
      {!bench.job.isWatched.value && (
        <span class="tip">
          <Keys keys="Mod+Enter" /> Confirm and go on
        </span>
      )}
      <button class="quiet" onClick={openHelp}>
        <Icon name="keyboard" /> All keys <Keys keys={keysIn(bench.host, HELP_KEYS)[0] ?? ""} />
      </button>
    </footer>
  );
}
