import type { Outline } from "../protocol";
import { figure } from "../state/notices";
import type { Workbench } from "../state/workbench";
import { Icon } from "./Icon";

const FORMATS: Record<string, string> = {
  "xliff-1": "XLIFF 1.2",
  "xliff-2": "XLIFF 2",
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
  const { confirmable, open } = bench.job.totals.value;
  const done = confirmable - open;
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

export function Header({ bench, outline }: { bench: Workbench; outline: Outline }) {
  return (
    <header class="header">
      <span class="brand">apeqe</span>
      <h1 title={outline.name}>{outline.name}</h1>
      <span class="badge">{FORMATS[outline.format] ?? outline.format.toUpperCase()}</span>
      {outline.sourceLang && outline.targetLang && (
        <span class="pair">
          {outline.sourceLang} <Icon name="arrow" /> {outline.targetLang}
        </span>
      )}
      <span class="spacer" />
      <Progress bench={bench} />
      <span class="group">
        <button class="quiet" aria-label="Undo" title="Undo" onClick={() => bench.travel("undo")}>
          <Icon name="undo" />
        </button>
        <button class="quiet" aria-label="Redo" title="Redo" onClick={() => bench.travel("redo")}>
          <Icon name="redo" />
        </button>
      </span>
      {!bench.host.commands && <Save bench={bench} />}
    </header>
  );
}
