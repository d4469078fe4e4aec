import { useMemo } from "preact/hooks";
import { counted, figure } from "../state/notices";
import type { Totals } from "../state/tally";
import type { Workbench } from "../state/workbench";
import { moveByArrows, stop } from "../view/arrows";
import { plain } from "../view/plain";

interface EntryProps {
  bench: Workbench;
  /** Null stands for all. */
  path: string | null;
  totals: Totals;
  isCurrent: boolean;
}

function Entry({ bench, path, totals, isCurrent }: EntryProps) {
  const { all, confirmable, confirmed, findings, unsaved } = totals;
  const [, folder = "", name = ""] = /^(.*(?:\/| › ))?(.*)$/s.exec(path ?? "All files") ?? [];
  return useMemo(
    () => (
      <li>
        <button
          class="item entry"
          title={path ?? undefined}
          aria-current={isCurrent}
          {...stop(isCurrent)}
          onClick={() => bench.cursor.list({ path })}
        >
          <span class="entry-name">
            {unsaved > 0 && <span class="dot" role="img" aria-label="Has changes to save" />}
            <bdi>{name}</bdi>
          </span>
          {findings > 0 && (
            <span class="pill warning">
              {figure(findings)}
              <span class="spoken"> findings</span>
            </span>
          )}
          {folder && (
            <small class="entry-folder">
              <bdi>{folder.replace(/\/$| › $/, "")}</bdi>
            </small>
          )}
          <small class="entry-progress">
            {confirmable
              ? `${figure(confirmed)} of ${figure(confirmable)} confirmed`
              : counted(all, "segment")}
            {confirmable > 0 && <progress aria-hidden="true" value={confirmed} max={confirmable} />}
          </small>
        </button>
      </li>
    ),
    [totals, isCurrent],
  );
}

/** The files that gave no rows, and why. */
export function Unread({ bench }: { bench: Workbench }) {
  const { unread = [], isFolder } = bench.job.state.value ?? {};
  return (
    <ul class="unread">
      {unread.map(({ name, reason }) => {
        const advice = plain(bench.host, reason);
        const open = () =>
          (bench.panels.dialog.value = { kind: "settings", name: isFolder ? name : "" });
        return (
          <li key={name}>
            <strong>
              <bdi>{name}</bdi>
            </strong>{" "}
            <span class="soft">{advice}.</span>
            {/\.(xls[xm]|csv|tsv|tab)$/i.test(name) && (
              <button onClick={open}>Choose its columns…</button>
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function Files({ bench }: { bench: Workbench }) {
  const { job } = bench;
  const current = bench.listing.criteria.value.path;
  const { pending = 0, unread = [] } = job.state.value ?? {};
  const files = job.tally.files.value;
  const own = [...job.files.value.values()].find(({ name }) => name === current);
  return (
    <>
      <h2>
        {counted(files.size, "file")}
        {pending > 0 && <span class="muted">reading more…</span>}
      </h2>
      <ul class="scrolls" onKeyDown={moveByArrows}>
        <Entry bench={bench} path={null} totals={job.totals.value} isCurrent={current === null} />
        {[...files].map(([path, totals]) => (
          <Entry
            key={path}
            bench={bench}
            path={path}
            totals={totals}
            isCurrent={path === current}
          />
        ))}
      </ul>
      {own && (
        <div class="panel-foot">
          <button
            onClick={() => (bench.panels.dialog.value = { kind: "settings", name: own.name })}
          >
            This file’s languages and columns…
          </button>
        </div>
      )}
      {unread.length > 0 && (
        <details class="panel-foot">
          <summary>{counted(unread.length, "file")} not read</summary>
          <Unread bench={bench} />
        </details>
      )}
    </>
  );
}
