import { useLayoutEffect, useState } from "preact/hooks";
import { Chooser } from "../dialogs/Chooser";
import { Select, Tick } from "../dialogs/Modal";
import type { Host } from "../host";
import type { RecentJob } from "../protocol";
import { messageOf } from "../state/notices";
import { Icon } from "../view/Icon";
import { language, languageOptions } from "../view/languages";
import { useAnswer } from "../view/useAnswer";
import { Needs } from "./Needs";

interface RecentProps {
  jobs: RecentJob[];
  onOpen: (job: RecentJob) => void;
  onForget: (job: RecentJob) => void;
}

function Recent({ jobs, onOpen, onForget }: RecentProps) {
  if (!jobs.length) return null;
  return (
    <section>
      <h2>Recent jobs</h2>
      <ul class="recent">
        {jobs.map((job) => (
          <li key={job.path}>
            <button class="item" title={job.path} onClick={() => onOpen(job)}>
              <Icon name={job.watch ? "eye" : job.name.includes(".") ? "file" : "folder"} />
              <bdi>{job.name}</bdi>
              {job.watch && <span class="badge">Watched</span>}
              <small>
                <bdi>{job.folder}</bdi>
              </small>
              {job.sourceLang && job.targetLang && (
                <span class="muted">
                  {job.sourceLang} → {job.targetLang}
                </span>
              )}
            </button>
            <button
              class="quiet"
              aria-label={`Take ${job.name} off this list`}
              title="Take it off this list"
              onClick={() => onForget(job)}
            >
              <Icon name="close" />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** It starts with the last job's languages, or else with the browser's own. */
function Languages({ host, last }: { host: Host; last: RecentJob | undefined }) {
  const own = language(navigator.language).tag.split("-")[0];
  const [source, setSource] = useState(last?.sourceLang ?? "en");
  const [target, setTarget] = useState(last?.targetLang ?? (own && own !== "en" ? own : "de"));
  const options = languageOptions([source, target]);
  return (
    <section>
      <h2>Your languages</h2>
      <div class="fields">
        <Select label="From" value={source} options={options} onChange={setSource} />
        <Select label="Into" value={target} options={options} onChange={setTarget} />
      </div>
      <Needs host={host} source={source} target={target} />
    </section>
  );
}

function Start({ host, onQuit }: { host: Host; onQuit: () => void }) {
  const [forgotten, setForgotten] = useState(0);
  const [isChoosing, setChoosing] = useState(false);
  const [watch, setWatch] = useState(false);
  const [error, setError] = useState<string>();
  const { value: jobs } = useAnswer(() => host.request("apeqe/workbench/recent", {}), [forgotten]);
  const attempt = (work: Promise<unknown>) =>
    void work.catch((failure: unknown) => setError(messageOf(failure)));
  const open = (path: string, watch: boolean) =>
    host.request("apeqe/workbench/choose", { path, watch }).then(host.navigate);
  const forget = ({ path }: RecentJob) =>
    attempt(
      host.request("apeqe/workbench/forget", { path }).then(() => setForgotten((n) => n + 1)),
    );
  const choose = (isWatched: boolean) => () => {
    setWatch(isWatched);
    setChoosing(true);
  };
  return (
    <>
      <div class="starts">
        <button class="start leading" onClick={choose(false)}>
          <Icon name="folder" />
          <strong>Open a job</strong>
          <span>A file, a package or a folder</span>
        </button>
        <button class="start" onClick={choose(true)}>
          <Icon name="eye" />
          <strong>Watch a job</strong>
          <span>Beside Trados or memoQ</span>
        </button>
        <button
          class="start"
          onClick={() => attempt(host.request("apeqe/workbench/example", {}).then(host.navigate))}
        >
          <Icon name="play" />
          <strong>Try the example</strong>
          <span>Two short files in German</span>
        </button>
      </div>
      {error && (
        <p class="problem error" role="alert">
          {error}
        </p>
      )}
      {jobs && (
        <Recent
          jobs={jobs}
          onOpen={(job) => attempt(open(job.path, job.watch))}
          onForget={forget}
        />
      )}
      {jobs && <Languages host={host} last={jobs[0]} />}
      <p class="parting">
        Your text stays on this computer.
        <button class="quiet" onClick={onQuit}>
          Quit apeqe
        </button>
      </p>
      {isChoosing && (
        <Chooser
          host={host}
          title={watch ? "Watch a job" : "Open a job"}
          kind="job"
          start={jobs?.[0]?.folder ?? ""}
          note={
            <Tick checked={watch} onChange={setWatch}>
              Only watch: never write to the files
            </Tick>
          }
          onChoose={(path) => open(path, watch)}
          onClose={() => setChoosing(false)}
        />
      )}
    </>
  );
}

/** The start page. */
export function Home({ host }: { host: Host }) {
  const [link, setLink] = useState<"connecting" | "connected" | "lost">("connecting");
  useLayoutEffect(() => {
    host.connect({
      connected: () => setLink("connected"),
      disconnected: () => setLink("lost"),
      notified: () => undefined,
    });
  }, []);
  const quit = () => void host.request("apeqe/workbench/quit", {}).catch(() => undefined);
  return (
    <main class="home">
      <h1 class="brand">apeqe</h1>
      <p class="motto">A spell-checker for meaning</p>
      {link === "connected" && <Start host={host} onQuit={quit} />}
      {link === "lost" && (
        <p role="status">
          apeqe is not running at this address. Start it again from your system’s menu, and close
          this tab. Unsaved changes are kept.
        </p>
      )}
    </main>
  );
}
