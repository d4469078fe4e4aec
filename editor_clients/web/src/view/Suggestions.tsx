import { useLayoutEffect, useRef } from "preact/hooks";
import type { Finding, Suggestion, Text } from "../protocol";
import type { Segment } from "../state/job";
import { reword } from "../state/rewording";
import type { Workbench } from "../state/workbench";
import { missingTags, slice, spelled } from "../text";
import { Changes } from "./Changes";
import { keyNames, Keys } from "./Keys";
import type { Languages } from "./languages";
import { certainty } from "./marks";
import { RichText } from "./RichText";

const KINDS: Record<Finding["kind"], string> = {
  word: "Wording",
  omission: "Omission",
  placeholder: "Tag or placeholder",
  number: "Number",
  term: "Glossary",
  memory: "Your earlier correction",
  consistency: "Consistency",
  spelling: "Spelling",
  untranslated: "Not translated",
  typography: "Typography",
  verbatim: "Address or code",
  length: "Length",
};
const CERTAINTIES = { high: "Probably wrong", medium: "Worth a look", low: "May be fine" };
const MARGIN = 8;

/** A suggestion as a difference, with a little of the text around it. */
function Difference({ target, suggestion }: { target: Text; suggestion: Suggestion }) {
  const { start, end, replacement } = suggestion;
  const lead = /\S{0,20}\s*$/u.exec(target.text.slice(0, start))?.[0] ?? "";
  const trail = /^\s*\S{0,20}/u.exec(target.text.slice(end))?.[0] ?? "";
  return (
    <>
      <RichText text={slice(target, start - lead.length, start)} />
      {end > start && (
        <del>
          <RichText text={slice(target, start, end)} />
        </del>
      )}
      {replacement.text && (
        <ins>
          <RichText text={replacement} />
        </ins>
      )}
      <RichText text={slice(target, end, end + trail.length)} />
    </>
  );
}

function describe(target: Text, { start, end, replacement }: Suggestion): string {
  const [before, after] = [spelled(slice(target, start, end)), spelled(replacement)];
  if (!before) return `Insert ${after}`;
  return after ? `Replace ${before} with ${after}` : `Delete ${before}`;
}

/** What to do about a finding that has no suggestion. */
function advice(
  { source, target, stage, editable }: Segment,
  { kind, sourceSpans }: Finding,
): string {
  const aboutTag = sourceSpans.some((span) => slice(source, span.start, span.end).tags.length);
  if (editable && kind === "placeholder" && aboutTag && missingTags(source, target).length) {
    return `Move to where the tag belongs and press ${keyNames("Mod+,")}`;
  }
  if (stage === "underlines") return "Looking for suggestions…";
  return editable ? "No suggestion. Type your own correction." : "No suggestion.";
}

/** Puts the card in line with the finding, and over the text only if the cell leaves no room. */
function position(card: HTMLElement) {
  const cell = card.parentElement;
  const list = card.closest(".scroller")?.getBoundingClientRect();
  if (!cell || !list) return;
  const box = cell.getBoundingClientRect();
  const word = cell.querySelector(".current")?.getClientRects()[0] ?? box;
  const rtl = getComputedStyle(cell).direction === "rtl";
  const wanted = rtl ? word.right + 2 * MARGIN - card.offsetWidth : word.left - 2 * MARGIN;
  const left = Math.max(list.left, Math.min(wanted, list.right - card.offsetWidth - 3 * MARGIN));
  card.style.left = `${left - box.left}px`;
  const height = card.offsetHeight;
  // In a narrow window, the source stands above the cell.
  const source = cell.parentElement?.querySelector(".source")?.getBoundingClientRect() ?? box;
  const texts = { top: Math.min(source.top, box.top), bottom: box.bottom };
  const tops = [texts, word].flatMap(({ top, bottom }) => [bottom + 2, top - height - 2]);
  const top = tops.find((top) => top >= list.top && top + height <= list.bottom);
  card.style.top = `${(top ?? word.bottom + 2) - box.top}px`;
}

/** A reference for a card, which is placed anew when its `content` changes. */
export function useCard(content: unknown[]) {
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const place = () => card.current && position(card.current);
    const scroller = card.current?.closest(".scroller");
    // The finding is marked, and scrolled to, only after this effect.
    queueMicrotask(place);
    scroller?.addEventListener("scroll", place);
    return () => scroller?.removeEventListener("scroll", place);
  }, content);
  return card;
}

export function spokenChoice({ target }: Segment, suggestions: Suggestion[], choice: number) {
  const chosen = suggestions[choice];
  return chosen && `Suggestion ${choice + 1} of ${suggestions.length}: ${describe(target, chosen)}`;
}

interface Props {
  bench: Workbench;
  segment: Segment;
  languages: Languages;
}

interface OptionsProps extends Props {
  suggestions: Suggestion[];
  /** Whether the first is a whole new translation. */
  isFirstWhole?: boolean;
}

export function Options({ bench, segment, suggestions, languages, isFirstWhole }: OptionsProps) {
  const choice = bench.cursor.choice.value;
  return (
    <ul role="listbox" aria-label="Corrections">
      {suggestions.map((suggestion, index) => (
        <li
          role="option"
          aria-selected={index === choice}
          onMouseMove={() => (bench.cursor.choice.value = index)}
          onClick={() => bench.accept(index)}
        >
          <span class="spoken">{describe(segment.target, suggestion)}</span>
          <span
            class="difference"
            aria-hidden="true"
            lang={languages.target.tag}
            dir={languages.target.dir}
          >
            {isFirstWhole && !index ? (
              <Changes before={segment.target.text} after={suggestion.replacement.text} />
            ) : (
              <Difference target={segment.target} suggestion={suggestion} />
            )}
          </span>
          {suggestion.preferred && (
            <span class="badge" aria-hidden="true">
              {suggestion.safe ? "Safe" : "Best guess"}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Suggestions({ bench, segment, finding, languages }: Props & { finding: Finding }) {
  const choice = bench.cursor.choice.value;
  const { suggestions } = finding;
  const chosen = suggestions[choice];
  const offer = spokenChoice(segment, suggestions, choice) ?? advice(segment, finding);
  const card = useCard([finding, offer]);

  useLayoutEffect(() => {
    bench.notices.spoken.value = `${finding.message} ${offer}`;
  }, [finding.key, offer]);

  return (
    <div
      ref={card}
      class={`suggestions ${certainty(finding)}`}
      role="dialog"
      aria-label="Suggestions"
      lang="en"
      dir="ltr"
      onMouseDown={(event) => event.preventDefault()}
    >
      <div class="suggestions-head">
        <strong>{KINDS[finding.kind]}</strong>
        <span>
          {finding.severity === "error" ? "Must be mended" : CERTAINTIES[certainty(finding)]}
        </span>
      </div>
      <p>
        {finding.message} <small>{bench.sync.rules.value[finding.rule]?.explanation}</small>
      </p>
      {chosen ? (
        <Options bench={bench} segment={segment} suggestions={suggestions} languages={languages} />
      ) : (
        <p class="muted">{offer}</p>
      )}
      <div class="suggestions-choices">
        {finding.kind === "spelling" && (
          <button class="link" tabIndex={-1} onClick={() => bench.addWord()}>
            Add to dictionary
          </button>
        )}
        {(finding.kind === "word" || finding.kind === "omission") && (
          <button class="link" tabIndex={-1} onClick={() => void reword(bench)}>
            Other wordings
          </button>
        )}
        <button class="link" tabIndex={-1} onClick={() => bench.switchOffRule()}>
          Stop checking “{bench.titleOf(finding.rule)}”
        </button>
      </div>
      <div class="suggestions-foot">
        {chosen && (
          <button class="primary" tabIndex={-1} onClick={() => bench.accept()}>
            {bench.job.isWatched.value ? "Copy" : "Accept"} <Keys keys="Enter" />
          </button>
        )}
        <button tabIndex={-1} onClick={() => bench.dismiss()}>
          Dismiss <Keys keys="Mod+D" />
        </button>
        <button class="quiet" tabIndex={-1} onClick={() => bench.nextFinding(1)}>
          Next <Keys keys="F8" />
        </button>
      </div>
    </div>
  );
}
