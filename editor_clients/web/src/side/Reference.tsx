import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Context, Text } from "../protocol";
import { addTerm } from "../shortcuts";
import type { Segment } from "../state/job";
import { matcher } from "../state/search";
import type { Workbench } from "../state/workbench";
import { withTagsOf } from "../target/clipboard";
import { plainText } from "../text";
import { Changes } from "../view/Changes";
import { Icon } from "../view/Icon";
import { Keys } from "../view/Keys";
import { searchHits } from "../view/marks";
import { RichText } from "../view/RichText";
import { useAnswer } from "../view/useAnswer";

const OWN_HITS = 20;

interface Props {
  bench: Workbench;
  segment: Segment;
}

function Terms({ bench, context }: { bench: Workbench; context: Context | undefined }) {
  return (
    <>
      <h3>
        Glossary
        <button
          class="link"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => addTerm(bench)}
        >
          Add a term
        </button>
      </h3>
      {context && !context.terms.length && (
        <p class="aside">
          {context.hasGlossary
            ? "None of its terms is in this segment."
            : "This job has no glossary."}
        </p>
      )}
      <ul>
        {context?.terms.map(({ words, approved, forbidden }) => (
          <li class="line term">
            <bdi class="soft">{words}</bdi>
            <span>
              {approved.map((term) => (
                <button
                  class="link"
                  title="Insert it"
                  onClick={() => bench.insert(plainText(term), "selection")}
                >
                  <bdi>{term}</bdi>
                </button>
              ))}
              {forbidden.length > 0 && (
                <small>
                  not <bdi>{forbidden.join(", ")}</bdi>
                </small>
              )}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

function Matches({ bench, segment, context }: Props & { context: Context | undefined }) {
  const isWatched = bench.job.isWatched.value;
  return (
    <>
      <h3>Close matches</h3>
      {context && !context.matches.length && (
        <p class="aside">
          {context.hasReference
            ? "The reference memory has nothing like this."
            : "This job has no reference memory."}
        </p>
      )}
      <ul>
        {context?.matches.map(({ source, target, file, likeness }) => (
          <li class="card">
            <small class="card-head">
              <strong>{Math.floor(likeness * 100)}% match</strong>
              <bdi class="grows">{file}</bdi>
              {(segment.editable || isWatched) && (
                <button
                  class="link"
                  onClick={() => bench.insert(withTagsOf(segment.source, target), "whole")}
                >
                  {isWatched ? "Copy" : "Use"}
                </button>
              )}
            </small>
            <p class="changes soft" dir="auto">
              <Changes before={source.text} after={segment.source.text} />
            </p>
            <p dir="auto">
              <RichText text={target} />
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}

/** Words in the reference memories, and in the job's other segments. */
function Concordance({ bench, segment }: Props) {
  const { host, panels, job } = bench;
  const input = useRef<HTMLInputElement>(null);
  const query = panels.query.value;
  const words = query.words.trim();
  const ask = () =>
    words ? host.request("apeqe/bilingual/concordance", { id: segment.id, words }) : undefined;
  const { value: units = [], error, isCurrent } = useAnswer(ask, [words, segment.targetLang]);
  const own = useMemo(() => {
    const matches = matcher(words);
    const found: Segment[] = [];
    for (const each of words ? job.segments.peek() : []) {
      const isHit =
        each.id !== segment.id &&
        each.targetLang === segment.targetLang &&
        (matches(each.source) || matches(each.target));
      if (isHit && found.push(each) === OWN_HITS) break;
    }
    return found;
  }, [words, segment.id]);
  useLayoutEffect(() => {
    if (!query.focus) return;
    query.focus = false;
    input.current?.focus();
    input.current?.select();
  }, [query]);
  const side = (text: Text, className?: string) => (
    <p class={className} dir="auto">
      <RichText text={text} marks={searchHits(text.text, words)} />
    </p>
  );
  return (
    <>
      <h3>Concordance</h3>
      <label class="search">
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          dir="auto"
          aria-label="Words to look up"
          placeholder="How was this translated?"
          maxLength={200}
          autocomplete="off"
          spellcheck={false}
          value={query.words}
          onInput={(event) =>
            (panels.query.value = { words: event.currentTarget.value, focus: false })
          }
        />
        {!query.words && <Keys keys="Mod+K" />}
      </label>
      {words && isCurrent && !units.length && !own.length && (
        <p class="aside" role="status">
          {error ?? "Nowhere else."}
        </p>
      )}
      <ul aria-label="Found">
        {(words ? units : []).map(({ source, target, file }) => (
          <li class="card">
            <small class="card-head">
              <bdi>{file}</bdi>
            </small>
            {side(source, "soft")}
            {side(target)}
          </li>
        ))}
        {own.map((hit) => (
          <li class="card">
            <small class="card-head">
              <button class="link" onClick={() => bench.cursor.open(job.get(hit.id) ?? hit)}>
                Segment {hit.number}
              </button>
              <bdi>{hit.path}</bdi>
            </small>
            {side(hit.source, "soft")}
            {side(hit.target)}
          </li>
        ))}
      </ul>
    </>
  );
}

/** What there is to know about the open segment. */
export function Reference({ bench }: { bench: Workbench }) {
  const { host, cursor, job, panels, sync } = bench;
  // Typing changes nothing here.
  const id = useComputed(() => cursor.segment.value?.id).value;
  const segment = cursor.segment.peek();
  const ask = () =>
    id === undefined ? undefined : host.request("apeqe/bilingual/context", { id });
  const isOpen = useComputed(
    () => sync.link.value === "connected" && job.checking.value?.state,
  ).value;
  const answer = useAnswer(ask, [id, panels.termsAdded.value, isOpen]);
  if (!segment) return <p class="aside">No segment is open.</p>;
  const context = answer.isCurrent ? answer.value : undefined;
  return (
    <>
      <h2>Segment {segment.number}</h2>
      <div class="scrolls">
        {segment.note && <h3>Notes</h3>}
        {segment.note && (
          <p class="notes" dir="auto">
            {segment.note}
          </p>
        )}
        <Terms bench={bench} context={context} />
        <Matches bench={bench} segment={segment} context={context} />
        <Concordance bench={bench} segment={segment} />
      </div>
    </>
  );
}
