import { counted, figure } from "../state/notices";
import { fixes } from "../state/proposals";
import type { Group } from "../state/tally";
import type { Workbench } from "../state/workbench";
import { moveByArrows, stop } from "../view/arrows";
import { Keys } from "../view/Keys";

/** Errors first. Within those and the others, the order stays while findings are mended. */
const inOrder = (a: Group, b: Group) =>
  a.severity.localeCompare(b.severity) || a.rule.localeCompare(b.rule);

function Actions({ bench, group: { rule, count, fixable } }: { bench: Workbench; group: Group }) {
  const { job, panels } = bench;
  const fix = () => {
    const proposals = fixes(job.segments.value, rule);
    panels.dialog.value = { kind: "preview", title: `Fix: ${bench.titleOf(rule)}`, proposals };
  };
  const dismiss = () => {
    const findings = job.segments.value.flatMap(({ id, findings }) =>
      findings.filter((each) => each.rule === rule).map(({ key }) => ({ id, key })),
    );
    if (!bench.dismissAll(findings)) return;
    bench.notices.flash(`Dismissed ${counted(findings.length, "finding")}`, true);
    bench.cursor.widen({ rule: null });
  };
  const switchOff = () => {
    bench.switchRule(rule, false);
    bench.cursor.focus();
  };
  return (
    <div class="group-actions">
      <p>{bench.sync.rules.value[rule]?.explanation}</p>
      <div class="buttons">
        <button onClick={() => bench.nextFinding(-1)}>Previous</button>
        <button onClick={() => bench.nextFinding(1)}>
          Next <Keys keys="F8" />
        </button>
      </div>
      <div class="buttons links">
        {fixable > 0 && (
          <button class="link" onClick={fix}>
            Fix {figure(fixable)}…
          </button>
        )}
        <button class="link" onClick={dismiss}>
          Dismiss {figure(count)}
        </button>
        <button class="link" onClick={switchOff}>
          Stop checking this
        </button>
      </div>
    </div>
  );
}

function Export({ bench }: { bench: Workbench }) {
  const save = (format: "html" | "xlsx") => () =>
    bench.sync.afterTyping(async () => {
      const { name, base64 } = await bench.host.request("apeqe/workbench/report", { format });
      const link = document.createElement("a");
      link.href = URL.createObjectURL(
        new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]),
      );
      link.download = name;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
      bench.notices.flash(`“${name}” is among your downloads`);
    });
  return (
    <div class="panel-foot buttons" role="group" aria-label="Export the report">
      <span class="soft">Export the report</span>
      <span class="spacer" />
      <button onClick={save("xlsx")}>Excel</button>
      <button onClick={save("html")}>Web page</button>
    </div>
  );
}

/** The job's findings by rule. Choosing one lists its segments. */
export function Findings({ bench }: { bench: Workbench }) {
  const { job, cursor } = bench;
  const groups = [...job.tally.rules.value.values()].filter(({ count }) => count).sort(inOrder);
  const current = bench.listing.criteria.value.rule;
  const { state, ignored = [] } = job.checking.value ?? {};
  const { checked, checkable } = job.totals.value;
  const checkAgain = (rule: string) => {
    bench.switchRule(rule, true);
    cursor.focus();
  };
  const first = groups.find(({ rule }) => rule === current) ?? groups[0];
  return (
    <>
      <h2>
        {counted(job.totals.value.findings, "finding")}
        {(state === "checking" || state === "loading") && checked < checkable && (
          <span class="muted">so far</span>
        )}
      </h2>
      <div class="scrolls">
        {!groups.length && (
          <p class="aside">
            Nothing is flagged. The checks miss some errors, so read every segment.
          </p>
        )}
        <ul onKeyDown={moveByArrows}>
          {groups.map((group) => {
            const { rule, severity, count } = group;
            const isOpen = rule === current;
            return (
              <li key={rule} class={isOpen ? "open-group" : undefined}>
                <button
                  class="item"
                  aria-expanded={isOpen}
                  {...stop(group === first)}
                  onClick={() => (isOpen ? cursor.list({ rule: null }) : cursor.walk(rule))}
                >
                  <span class="grows">{bench.titleOf(rule)}</span>
                  {severity === "error" && <small class="error">Error</small>}
                  <span class={`pill ${severity}`}>{figure(count)}</span>
                </button>
                {isOpen && <Actions bench={bench} group={group} />}
              </li>
            );
          })}
        </ul>
        {ignored.length > 0 && <h3>Not checked</h3>}
        <ul>
          {ignored.map((rule) => (
            <li key={rule} class="line">
              <span class="grows">{bench.titleOf(rule)}</span>
              <button
                class="link"
                aria-label={`Check again: ${bench.titleOf(rule)}`}
                onClick={() => checkAgain(rule)}
              >
                Check again
              </button>
            </li>
          ))}
        </ul>
      </div>
      {bench.host.navigate && <Export bench={bench} />}
    </>
  );
}
