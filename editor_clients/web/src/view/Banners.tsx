import { useComputed, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { File } from "../protocol";
import type { Segment } from "../state/job";
import { counted, figure, type Notice } from "../state/notices";
import type { Workbench } from "../state/workbench";
import { Icon } from "./Icon";
import { plain } from "./plain";
import { RichText } from "./RichText";

interface BannerProps {
  tone: Notice["tone"];
  children: ComponentChildren;
  action?: [name: string, run: () => void] | undefined;
}

function Banner({ tone, children, action }: BannerProps) {
  return (
    <div class={`banner ${tone}`} role={tone === "info" ? "status" : "alert"}>
      <Icon name={tone === "info" ? "info" : "alert"} />
      <div>{children}</div>
      {action && <button onClick={action[1]}>{action[0]}</button>}
    </div>
  );
}

function Connection({ bench }: { bench: Workbench }) {
  if (bench.sync.link.value !== "lost") return null;
  return (
    <Banner tone="error">
      <strong>Not connected to apeqe.</strong> {bench.sync.advice.value}
    </Banner>
  );
}

function Model({ bench }: { bench: Workbench }) {
  const { state, message } = bench.job.checking.value ?? {};
  if (state === "downloading")
    return <Banner tone="info">{message}. You can go on working.</Banner>;
  if (state !== "modelMissing" && state !== "modelFailed") return null;
  const missing = state === "modelMissing";
  const download = () => bench.sync.tell("apeqe/bilingual/download", {});
  return (
    <Banner
      tone={missing ? "info" : "warning"}
      action={[missing ? "Download the model" : "Try again", download]}
    >
      {message}
    </Banner>
  );
}

const inConflict = (segment: Segment) => segment.conflict;

function Conflicts({ bench }: { bench: Workbench }) {
  const { conflicts } = bench.job.totals.value;
  if (!conflicts) return null;
  const show = () => {
    const next = bench.cursor.seek(inConflict) ?? bench.job.segments.value.find(inConflict);
    if (next) bench.cursor.open(next);
  };
  return (
    <Banner tone="warning" action={["Show", show]}>
      <strong>{counted(conflicts, "conflict")}.</strong> Where a segment was also changed elsewhere,
      choose the version to keep. Until then, saving leaves it as the file has it.
    </Banner>
  );
}

function Blocked({ bench }: { bench: Workbench }) {
  if (!bench.sync.blocked.value) return null;
  const [segment, ...more] = bench.job.segments.value.filter(({ problem }) => problem !== null);
  if (!segment) return null;
  return (
    <Banner tone="error" action={["Show", () => bench.cursor.open(segment)]}>
      <strong>
        The last save left out segment {segment.number}
        {more.length > 0 && ` and ${figure(more.length)} more`}:
      </strong>{" "}
      {segment.problem}
    </Banner>
  );
}

function Orphans({ bench }: { bench: Workbench }) {
  const orphans = bench.job.orphans.value;
  if (!orphans.length) return null;
  const discard = () => bench.sync.tell("apeqe/bilingual/discardOrphans", {});
  return (
    <Banner tone="warning" action={["Discard", discard]}>
      The file no longer has a place for {counted(orphans.length, "unsaved change")}. Copy what you
      need:
      <ul>
        {orphans.map((orphan) => (
          <li dir="auto">
            <RichText text={orphan.target} />
          </li>
        ))}
      </ul>
    </Banner>
  );
}

function Troubles({ bench, file }: { bench: Workbench; file: File | undefined }) {
  const closed = useSignal<string[]>([]);
  const close = (trouble: string) => () => {
    closed.value = [...closed.value, trouble];
    bench.cursor.focus();
  };
  // A job that is one file tells of these as it opens.
  const { notes = [], refusal } = (file?.name ? file.outline : undefined) ?? {};
  const own = notes
    .filter((note) => !refusal?.includes(note))
    .map((note) => `${file?.name ?? ""}: ${note}.`);
  const troubles = [...bench.job.troubles.value, ...own].filter(
    (each) => !closed.value.includes(each),
  );
  return (
    <>
      {troubles.map((trouble) => (
        <Banner tone="warning" action={["Close", close(trouble)]}>
          {plain(bench.host, trouble)}
        </Banner>
      ))}
    </>
  );
}

export function Banners({ bench }: { bench: Workbench }) {
  const notice = bench.notices.banner.value;
  const warning = bench.job.warning.value;
  const file = useComputed(() =>
    bench.job.files.value.get(bench.cursor.segment.value?.file ?? ""),
  ).value;
  const { problem, refusal } = file?.outline ?? {};
  const settings = () => (bench.panels.dialog.value = { kind: "settings", name: file?.name ?? "" });
  const close = () => {
    bench.notices.banner.value = null;
    bench.cursor.focus();
  };
  return (
    <section class="banners" aria-label="Notices">
      <Connection bench={bench} />
      {notice && (
        <Banner tone={notice.tone} action={["Close", close]}>
          {plain(bench.host, notice.text)}
        </Banner>
      )}
      {refusal && !bench.job.isWatched.value && (
        <Banner
          tone="warning"
          action={
            bench.host.navigate && refusal.includes("guess") ? ["Settings", settings] : undefined
          }
        >
          <strong>Read-only:</strong> {plain(bench.host, refusal)}.
        </Banner>
      )}
      <Blocked bench={bench} />
      <Conflicts bench={bench} />
      <Orphans bench={bench} />
      {warning && <Banner tone="warning">{warning}</Banner>}
      {problem && (
        <Banner tone="warning">
          Part of the file could not be read{!bench.host.commands && ", so it cannot be saved"}:{" "}
          {problem}
        </Banner>
      )}
      <Troubles bench={bench} file={file} />
      <Model bench={bench} />
    </section>
  );
}
