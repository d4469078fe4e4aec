import { useSignalEffect } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Workbench } from "../state/workbench";
import { Banners } from "./Banners";
import { Footer } from "./Footer";
import { Grid } from "./Grid";
import { Header } from "./Header";
import { Help } from "./Help";
import { language } from "./languages";
import { Toolbar } from "./Toolbar";

function Messages({ bench }: { bench: Workbench }) {
  const hint = bench.notices.hint.value;
  return (
    <>
      <div role="status">{hint && <div class="hint">{hint}</div>}</div>
      <div class="spoken" aria-live="polite">
        {bench.notices.spoken.value}
      </div>
    </>
  );
}

export function App({ bench }: { bench: Workbench }) {
  const outline = bench.job.outline.value;
  const languages = useMemo(
    () => ({ source: language(outline?.sourceLang), target: language(outline?.targetLang) }),
    [outline],
  );
  useSignalEffect(() => {
    const name = bench.job.outline.value?.name;
    if (name) document.title = `${bench.job.totals.value.unsaved ? "• " : ""}${name} – apeqe`;
  });
  return (
    <div class="app" translate={false}>
      {outline && <Header bench={bench} outline={outline} />}
      {outline && <Toolbar bench={bench} />}
      <Banners bench={bench} />
      {outline ? (
        <Grid bench={bench} languages={languages} />
      ) : (
        <p class="empty grid">{bench.sync.link.value !== "lost" && "Opening…"}</p>
      )}
      {outline && <Footer bench={bench} />}
      <Help host={bench.host} />
      <Messages bench={bench} />
    </div>
  );
}
