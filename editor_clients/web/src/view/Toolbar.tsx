import { useSignal, useSignalEffect } from "@preact/signals";
import type { Sensitivity } from "../protocol";
import type { Criteria } from "../state/listing";
import { figure } from "../state/notices";
import type { Workbench } from "../state/workbench";
import { Icon } from "./Icon";
import { Keys } from "./Keys";

interface SwitchProps<T> {
  label: string;
  value: T | undefined;
  options: [value: T, name: string, count?: number][];
  onChange: (value: T) => void;
}

function Switch<T extends string>({ label, value, options, onChange }: SwitchProps<T>) {
  return (
    <div class="switch" role="radiogroup" aria-label={label}>
      {options.map(([option, name, count]) => (
        <label key={option}>
          <input
            type="radio"
            name={label}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {name} {count !== undefined && <span class="count">{figure(count)}</span>}
        </label>
      ))}
    </div>
  );
}

const SEGMENT_NUMBER = /^#(\d+[a-z]?)?$/;
const LONGEST_SEARCH = 500;

function Search({ bench }: { bench: Workbench }) {
  const { cursor, listing } = bench;
  const typed = useSignal("");
  useSignalEffect(() => {
    const { search } = listing.criteria.value;
    if (search || !SEGMENT_NUMBER.test(typed.peek())) typed.value = search;
  });
  const set = (text: string) => {
    typed.value = text;
    cursor.search(SEGMENT_NUMBER.test(text) ? "" : text);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    cursor.finishSearch();
    if (!SEGMENT_NUMBER.test(typed.value)) return cursor.focus();
    const number = typed.value.replace(/^#0*/, "");
    const numbered = bench.job.segments.value.filter((each) => each.number === number);
    const { path, file } = cursor.segment.value ?? {};
    const segment =
      numbered.find((each) => each.path === path) ?? numbered.find((each) => each.file === file);
    if (!segment) return bench.notices.flash("There is no such segment");
    typed.value = "";
    cursor.open(segment);
  };
  return (
    <label class="search">
      <Icon name="search" />
      <input
        id="search"
        type="search"
        dir="auto"
        aria-label="Search, or go to a segment by # and its number"
        placeholder="Search, or #number"
        maxLength={LONGEST_SEARCH}
        autocomplete="off"
        spellcheck={false}
        value={typed.value}
        onInput={(event) => set(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={() => {
          cursor.finishSearch();
          typed.value = listing.criteria.value.search;
        }}
      />
      {typed.value ? (
        <span class="count" role="status">
          {figure(listing.ids.value.length)}
        </span>
      ) : (
        <Keys keys="Mod+F" />
      )}
    </label>
  );
}

export function Toolbar({ bench }: { bench: Workbench }) {
  const { filter, order } = bench.listing.criteria.value;
  const totals = bench.job.totals.value;
  const filters: SwitchProps<Criteria["filter"]>["options"] = [
    ["all", "All", totals.all],
    ["flagged", "With findings", totals.flagged],
  ];
  const isWatched = bench.job.isWatched.value;
  if (totals.confirmable && !isWatched) filters.push(["open", "Unconfirmed", totals.open]);
  if (bench.panels.showsChanges.value) filters.push(["changed", "Changed", totals.changed]);
  if (!bench.host.commands && !isWatched) filters.push(["unsaved", "Unsaved", totals.unsaved]);
  return (
    <nav class="toolbar" aria-label="List options">
      <Search bench={bench} />
      <Switch
        label="Show"
        value={filter}
        options={filters}
        onChange={(filter) => bench.cursor.list({ filter })}
      />
      <span class="spacer" />
      <span class="setting">
        Order
        <Switch
          label="Order"
          value={order}
          options={[
            ["file", "File"],
            ["risk", "Worst first"],
          ]}
          onChange={(order) => bench.cursor.list({ order })}
        />
      </span>
      <span class="setting">
        Sensitivity
        <Switch<Sensitivity>
          label="Sensitivity"
          value={bench.sync.chosenSensitivity.value ?? bench.job.checking.value?.sensitivity}
          options={[
            ["low", "Low"],
            ["normal", "Normal"],
            ["high", "High"],
          ]}
          onChange={(sensitivity) => bench.sync.setSensitivity(sensitivity)}
        />
      </span>
    </nav>
  );
}

/** Says that the list is narrowed to a file or a rule, which holds with the side panel closed. */
export function Scope({ bench }: { bench: Workbench }) {
  const { path, rule } = bench.listing.criteria.value;
  if (path === null && rule === null) return null;
  return (
    <p class="scope">
      <span>
        Only {rule !== null && <strong>{bench.titleOf(rule)}</strong>}
        {rule !== null && path !== null && " in "}
        {path !== null && (
          <strong>
            <bdi>{path}</bdi>
          </strong>
        )}
      </span>
      <button class="link" onClick={() => bench.cursor.widen({ path: null, rule: null })}>
        Show the whole job
      </button>
    </p>
  );
}
