import { useComputed, useSignalEffect } from "@preact/signals";
import { Dialogs } from "../dialogs/Dialogs";
import { Side } from "../side/Side";
import { counted } from "../state/notices";
import type { Workbench } from "../state/workbench";
import { Banners } from "./Banners";
import { Footer } from "./Footer";
import { Grid } from "./Grid";
import { Header } from "./Header";
import { Help } from "./Help";
import { Icon } from "./Icon";
import { Keys } from "./Keys";
import { plain } from "./plain";
import { Toolbar } from "./Toolbar";

function Messages({ bench }: { bench: Workbench }) {
  const hint = bench.notices.hint.value;
  const repeats = bench.repeats.value;
  const leave = () => {
    bench.repeats.value = null;
    bench.cursor.focus();
  };
  const undo = () => {
    bench.notices.hint.value = "";
    bench.travel("undo");
  };
  return (
    <>
      <div class="toasts" role="status">
        {repeats && (
          <div class="offer">
            Segment {repeats.from.number} has {counted(repeats.proposals.length, "repetition")} with
            another translation.
            <button class="primary" onClick={() => bench.reviewRepeats()}>
              Change {repeats.proposals.length > 1 ? "them" : "it"} too… <Keys keys="Alt+Enter" />
            </button>
            <button class="quiet" aria-label="Leave the repetitions" onClick={leave}>
              <Icon name="close" />
            </button>
          </div>
        )}
        {hint && (
          <div class="hint">
            {plain(bench.host, hint)}
            {bench.notices.hintUndoes.value && (
              <button class="link" onClick={undo}>
                Undo <Keys keys="Mod+Z" />
              </button>
            )}
          </div>
        )}
      </div>
      <div class="spoken" aria-live="polite">
        {bench.notices.spoken.value}
      </div>
    </>
  );
}

export function App({ bench }: { bench: Workbench }) {
  const outline = bench.job.outline.value;
  const hasRows = useComputed(() => bench.job.totals.value.all > 0).value;
  useSignalEffect(() => {
    const name = bench.job.outline.value?.name;
    if (name) document.title = `${bench.job.totals.value.unsaved ? "• " : ""}${name} – apeqe`;
  });
  return (
    <div class="app" translate={false}>
      {outline && <Header bench={bench} outline={outline} />}
      {hasRows && <Toolbar bench={bench} />}
      <Banners bench={bench} />
      {outline ? (
        <div class="middle">
          <Grid bench={bench} />
          <Side bench={bench} />
        </div>
      ) : (
        <main class="segments">
          <p class="empty">{bench.sync.link.value !== "lost" && "Opening…"}</p>
        </main>
      )}
      {hasRows && <Footer bench={bench} />}
      <Dialogs bench={bench} />
      <Help host={bench.host} />
      <Messages bench={bench} />
    </div>
  );
}
