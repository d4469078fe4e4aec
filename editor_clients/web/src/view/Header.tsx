import type { ComponentProps } from "preact";
import { useMemo } from "preact/hooks";
import type { Outline } from "../protocol";
import { findAndReplace } from "../shortcuts";
import { figure } from "../state/notices";
import { reword } from "../state/rewording";
import type { Workbench } from "../state/workbench";
import { Icon } from "./Icon";

const FORMATS: Record<string, string> = {
  "xliff-1": "XLIFF 1.2",
  "xliff-2": "XLIFF 2",
  folder: "Folder",
  trados: "Trados",
  memoq: "memoQ",
  phrase: "Phrase",
  qt: "Qt",
  xlsx: "Excel",
  docx: "Word",
  "trados-docx": "Word, from Trados",
  "memoq-docx": "Word, from memoQ",
  "phrase-docx": "Word, from Phrase",
};

function Progress({ bench }: { bench: Workbench }) {
  const { confirmable, confirmed: done } = bench.job.totals.value;
  if (!confirmable) return null;
  return (
    <label class="progress">
      <span>
        <strong>{figure(done)}</strong> of {figure(confirmable)} confirmed
      </span>
      <progress value={done} max={confirmable} />
    </label>
  );
}

function Save({ bench }: { bench: Workbench }) {
  const { unsaved } = bench.job.totals.value;
  const label = bench.sync.saving.value ? "Saving…" : unsaved ? "Save" : "Saved";
  return (
    <button class={unsaved ? "save primary" : "save"} onClick={() => bench.save()}>
      {!unsaved && <Icon name="check" />}
      {label}
    </button>
  );
}

function Watching({ bench }: { bench: Workbench }) {
  const saves = bench.job.state.value?.saves;
  const time = useMemo(() => new Date().toLocaleTimeString([], { timeStyle: "short" }), [saves]);
  return (
    <span
      class="watching"
      role="status"
      title="apeqe reads the job again whenever your own tool saves it, and never writes to it"
    >
      <Icon name="eye" /> Watching{saves ? `, last saved ${time}` : ""}
    </span>
  );
}

interface ToolProps {
  icon: ComponentProps<typeof Icon>["name"];
  name: string;
  isOn?: boolean;
  onClick: () => void;
}

const Tool = ({ icon, name, isOn, onClick }: ToolProps) => (
  <button class="quiet" aria-label={name} title={name} aria-pressed={isOn} onClick={onClick}>
    <Icon name={icon} />
  </button>
);

export function Header({ bench, outline }: { bench: Workbench; outline: Outline }) {
  const { navigate, commands } = bench.host;
  const { showsChanges, showsSpaces } = bench.panels;
  const isWatched = bench.job.isWatched.value;
  const files = [...bench.job.files.value.values()];
  const targets = new Set(files.flatMap((file) => file.outline.targetLang ?? []));
  const target = targets.size > 1 ? `${targets.size} languages` : outline.targetLang;
  return (
    <header class="header">
      {navigate ? (
        <button
          class="quiet brand"
          aria-label="apeqe: to the start page"
          title="To the start page"
          onClick={() => navigate(null)}
        >
          apeqe
        </button>
      ) : (
        <span class="brand">apeqe</span>
      )}
      <h1 title={outline.name}>{outline.name}</h1>
      {outline.format && (
        <span class="badge">{FORMATS[outline.format] ?? outline.format.toUpperCase()}</span>
      )}
      {outline.sourceLang && target && (
        <span class="pair">
          {outline.sourceLang} <Icon name="arrow" /> {target}
        </span>
      )}
      <span class="spacer" />
      <Progress bench={bench} />
      <span class="group">
        <Tool
          icon="spark"
          name="Other wordings for the selection, or the model’s post-edit"
          onClick={() => void reword(bench)}
        />
        <Tool
          icon="changes"
          name="Show changes against the machine translation"
          isOn={showsChanges.value}
          onClick={() => bench.showChanges(!showsChanges.value)}
        />
        <Tool
          icon="pilcrow"
          name="Show spaces"
          isOn={showsSpaces.value}
          onClick={() => (showsSpaces.value = !showsSpaces.value)}
        />
        {!isWatched && (
          <Tool icon="replace" name="Find and replace" onClick={() => findAndReplace(bench)} />
        )}
        <Tool icon="undo" name="Undo" onClick={() => bench.travel("undo")} />
        <Tool icon="redo" name="Redo" onClick={() => bench.travel("redo")} />
      </span>
      {isWatched ? <Watching bench={bench} /> : !commands && <Save bench={bench} />}
    </header>
  );
}
