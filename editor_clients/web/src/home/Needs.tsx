import { useEffect, useState } from "preact/hooks";
import type { Host } from "../host";
import type { Need } from "../protocol";
import { Icon } from "../view/Icon";
import { capitalised } from "../view/plain";

const POLL_MS = 500;
const TITLES = { model: "Meaning", dictionary: "Spelling" };
const WITHOUT = { model: "only the rules run", dictionary: "spelling is not checked" };

function describe({ kind, state, size = "", percent = 0, message = "" }: Need): string {
  const quality = message && ` ${capitalised(message)}.`;
  switch (state) {
    case "ready":
      return `The ${kind} is on this computer.${quality}`;
    case "missing":
      return `The ${kind} is a download of ${size}. Until then ${WITHOUT[kind]}.${quality}`;
    case "downloading":
      return percent === 100
        ? `Setting up the ${kind}…`
        : `${percent}% of ${size}. You can go on working.`;
    case "failed":
      return capitalised(message);
    case "none":
      return capitalised(message) || `There is no ${kind} to download, so ${WITHOUT[kind]}.`;
    case "off":
      return `The ${kind} is switched off, so ${WITHOUT[kind]}.`;
  }
}

/** A language pair's model and dictionary. Nothing is downloaded until the user asks. */
export function Needs({ host, source, target }: { host: Host; source: string; target: string }) {
  const [needs, setNeeds] = useState<Need[]>([]);
  const [wish, setWish] = useState<{ fetch: Need["kind"]; pair: string }>();
  const pair = `${source} ${target}`;
  useEffect(() => {
    let [isShown, timer] = [true, 0];
    const ask = async (fetch: Need["kind"] | "") => {
      const params = { sourceLang: source, targetLang: target, fetch };
      const found = await host.request("apeqe/workbench/needs", params).catch(() => []);
      if (!isShown) return;
      setNeeds(found);
      if (found.some(({ state }) => state === "downloading"))
        timer = window.setTimeout(() => void ask(""), POLL_MS);
    };
    void ask(wish?.pair === pair ? wish.fetch : "");
    if (wish) wish.pair = "";
    return () => {
      isShown = false;
      clearTimeout(timer);
    };
  }, [pair, wish]);
  return (
    <ul class="needs">
      {needs.map((need) => {
        const { kind, state, percent } = need;
        return (
          <li key={kind} class={state}>
            <Icon
              name={
                state === "ready"
                  ? "check"
                  : state === "failed"
                    ? "alert"
                    : state === "missing" || state === "downloading"
                      ? "download"
                      : "info"
              }
            />
            <strong>{TITLES[kind]}</strong>
            <span role={state === "failed" ? "alert" : undefined}>{describe(need)}</span>
            {state === "downloading" && (
              <progress aria-label={`Download of the ${kind}`} value={percent ?? 0} max={100} />
            )}
            {(state === "missing" || state === "failed") && (
              <button
                type="button"
                aria-label={state === "missing" ? `Download the ${kind}` : undefined}
                onClick={() => setWish({ fetch: kind, pair })}
              >
                {state === "missing" ? "Download" : "Try again"}
              </button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
