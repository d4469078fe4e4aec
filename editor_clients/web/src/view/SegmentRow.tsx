import type { Segment } from "../state/job";
import type { Workbench } from "../state/workbench";
import { missingTags } from "../text";
import { Changes } from "./Changes";
import { Conflict } from "./Conflict";
import { Icon } from "./Icon";
import type { Languages } from "./languages";
import { lit, searchHits, underlines } from "./marks";
import { RichText } from "./RichText";
import { Suggestions } from "./Suggestions";
import { TargetEditor } from "./TargetEditor";
import { Verdict } from "./Verdict";
import { Wordings } from "./Wordings";

interface Props {
  bench: Workbench;
  segment: Segment;
  languages: Languages;
  open: boolean;
  rulesOnly: boolean;
}

/** As CAT tools shorten them. A match goes by its rate. */
const ORIGINS: Record<string, string> = {
  "Machine translation": "MT",
  "Context match": "CM",
  "Perfect match": "PM",
  Repetition: "Rep.",
};

function Status({ bench, segment }: Pick<Props, "bench" | "segment">) {
  if (bench.job.isWatched.value && !segment.locked) {
    return segment.confirmed ? (
      <span class="ticked" role="img" aria-label="Confirmed" title="Confirmed">
        <Icon name="check" />
      </span>
    ) : null;
  }
  if (!segment.editable) {
    return (
      <span class="locked" role="img" aria-label="Read-only" title="Read-only">
        <Icon name="lock" />
      </span>
    );
  }
  if (!segment.confirmable) return null;
  return (
    <button
      class="confirm"
      role="checkbox"
      tabIndex={-1}
      aria-checked={segment.confirmed}
      aria-label={`Segment ${segment.number} confirmed`}
      title={segment.confirmed ? "Confirmed" : "Not confirmed"}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => bench.setConfirmed(segment, !segment.confirmed)}
    >
      <Icon name="check" />
    </button>
  );
}

function Trouble({ bench, segment, languages }: Omit<Props, "open" | "rulesOnly">) {
  return (
    <>
      {segment.problem !== null && (
        <p class="note error" lang="en" dir="ltr" role="alert">
          Cannot be saved: {segment.problem}
        </p>
      )}
      {segment.status === "rejected" && (
        <p class="note error" lang="en" dir="ltr">
          Rejected by a reviewer
        </p>
      )}
      {segment.conflict && <Conflict bench={bench} segment={segment} languages={languages} />}
    </>
  );
}

/** The cells of one segment. */
export function SegmentRow({ bench, segment, languages, open, rulesOnly }: Props) {
  const { cursor } = bench;
  const { source, target } = segment;
  const { search } = bench.listing.criteria.value;
  const showsSpaces = bench.panels.showsSpaces.value;
  const original = bench.panels.showsChanges.value ? segment.original : null;
  const shown = open ? cursor.shown.value : undefined;
  const asked = open && cursor.asked.value;
  const onClick = (event: MouseEvent) => {
    const onControl = (event.target as Element).closest("button, .missing, .suggestions, .cm-line");
    if (onControl || getSelection()?.isCollapsed === false) return;
    if (open) cursor.focus();
    else cursor.open(segment, { x: event.clientX, y: event.clientY });
  };
  return (
    <>
      <div class="number" role="rowheader" title={segment.label}>
        {segment.saved && <span class="unsaved" role="img" aria-label="Unsaved" title="Unsaved" />}
        {segment.number}
      </div>
      <div
        class="source text"
        role="gridcell"
        id={open ? "open-source" : undefined}
        lang={languages.source.tag}
        dir={languages.source.dir}
        onClick={onClick}
      >
        <RichText
          text={source}
          showsSpaces={showsSpaces}
          marks={[...searchHits(source.text, search), ...(open ? lit(cursor.finding.value) : [])]}
          missing={open && segment.editable ? missingTags(source, target) : []}
          onPick={(tag) => bench.insertTag(tag)}
        />
      </div>
      <div
        class="target"
        role="gridcell"
        lang={languages.target.tag}
        dir={languages.target.dir}
        onClick={onClick}
      >
        <div class="text">
          {open ? (
            <TargetEditor bench={bench} segment={segment} />
          ) : (
            <RichText
              text={target}
              showsSpaces={showsSpaces}
              marks={[...searchHits(target.text, search), ...underlines(segment.findings)]}
            />
          )}
        </div>
        {original !== null && (
          <p class="changes original">
            <Changes before={original} after={target.text} />
          </p>
        )}
        <Trouble bench={bench} segment={segment} languages={languages} />
        {asked && <Wordings bench={bench} segment={segment} asked={asked} languages={languages} />}
        {shown && (
          <Suggestions bench={bench} segment={segment} finding={shown} languages={languages} />
        )}
      </div>
      <div class="check" role="gridcell" id={open ? "open-status" : undefined}>
        <Verdict segment={segment} rulesOnly={rulesOnly} />
      </div>
      <div class="status" role="gridcell">
        <Status bench={bench} segment={segment} />
        {segment.origin && (
          <span class="origin" title={segment.origin}>
            <span aria-hidden="true">
              {ORIGINS[segment.origin] ?? segment.origin.split(" ")[0]}
            </span>
            <span class="spoken">{segment.origin}</span>
          </span>
        )}
      </div>
    </>
  );
}
