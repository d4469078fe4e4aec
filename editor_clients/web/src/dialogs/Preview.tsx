import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted, figure } from "../state/notices";
import { replacements, type Proposal } from "../state/proposals";
import type { Workbench } from "../state/workbench";
import { words } from "../text";
import { Changes } from "../view/Changes";
import { language } from "../view/languages";
import { Field, Modal, Tick } from "./Modal";

const AT_A_TIME = 50;

interface Props {
  bench: Workbench;
  title: string;
  proposals: Proposal[];
  /** Stands above the list, and `empty` in the place of an empty one. */
  children?: ComponentChildren;
  empty?: string;
}

/** Shows changes to many segments, and makes those that are ticked. */
export function Preview({ bench, title, proposals, children, empty }: Props) {
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const [shown, setShown] = useState(AT_A_TIME);
  const isTicked = ({ segment, isLikely }: Proposal) => ticks.get(segment.id) ?? isLikely;
  const tick = (some: Proposal[]) => (ticked: boolean) =>
    setTicks(new Map([...ticks, ...some.map(({ segment }) => [segment.id, ticked] as const)]));
  const chosen = proposals.filter(isTicked);
  const close = () => (bench.panels.dialog.value = null);
  const apply = () => {
    close();
    bench.changeAll(chosen);
  };
  const all = proposals.length > 1 && (
    <Tick checked={chosen.length === proposals.length} onChange={tick(proposals)}>
      All {figure(proposals.length)}
    </Tick>
  );
  return (
    <Modal
      title={title}
      class="preview"
      note={all}
      action={chosen.length ? `Change ${counted(chosen.length, "segment")}` : "Change"}
      isReady={chosen.length > 0}
      onClose={close}
      onSubmit={apply}
    >
      {children}
      {!proposals.length && (
        <p class="muted" role="status">
          {empty}
        </p>
      )}
      <ul class="proposals">
        {proposals.slice(0, shown).map((proposal) => {
          const { id, number, path, context, confirmed, source, target, targetLang } =
            proposal.segment;
          const { tag, dir } = language(targetLang);
          return (
            <li key={id}>
              <Tick checked={isTicked(proposal)} onChange={tick([proposal])}>
                <span>
                  <small>
                    {[path, `segment ${number}`, context, confirmed && "confirmed"]
                      .filter(Boolean)
                      .join(" · ")}
                  </small>
                  <span class="soft" dir="auto">
                    {words(source.text)}
                  </span>
                  <span class="changes" lang={tag} dir={dir}>
                    <Changes before={target.text} after={proposal.target.text} />
                  </span>
                </span>
              </Tick>
            </li>
          );
        })}
      </ul>
      {proposals.length > shown && (
        <button type="button" class="link" onClick={() => setShown(shown + AT_A_TIME)}>
          Show more of the other {figure(proposals.length - shown)}
        </button>
      )}
    </Modal>
  );
}

export function Replace({ bench, find }: { bench: Workbench; find: string }) {
  const [how, setHow] = useState({ find, replacement: "", matchCase: false, wholeWords: false });
  const [isNarrow, setNarrow] = useState(false);
  const { job, listing } = bench;
  const proposals = useMemo(() => {
    const all = job.segments.peek();
    return replacements(isNarrow ? all.filter(({ id }) => listing.indexOf(id) >= 0) : all, how);
  }, [how, isNarrow]);
  const listed = listing.ids.value.length;
  const empty = how.find
    ? "No translation that can be edited has this."
    : "The changes are listed here before any is made.";
  return (
    <Preview bench={bench} title="Find and replace" proposals={proposals} empty={empty}>
      <div class="fields">
        <Field
          label="Find in the translation"
          isFirst
          value={how.find}
          onInput={(find) => setHow({ ...how, find })}
        />
        <Field
          label="Replace with"
          value={how.replacement}
          onInput={(replacement) => setHow({ ...how, replacement })}
        />
      </div>
      <div class="ticks">
        <Tick checked={how.matchCase} onChange={(matchCase) => setHow({ ...how, matchCase })}>
          Match case
        </Tick>
        <Tick checked={how.wholeWords} onChange={(wholeWords) => setHow({ ...how, wholeWords })}>
          Whole words
        </Tick>
        {listed < job.totals.value.all && (
          <Tick checked={isNarrow} onChange={setNarrow}>
            Only in the {counted(listed, "listed segment")}
          </Tick>
        )}
      </div>
    </Preview>
  );
}
