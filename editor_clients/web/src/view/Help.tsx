import type { Host } from "../host";
import { keysIn, SHORTCUTS } from "../shortcuts";
import { Icon } from "./Icon";
import { Keys } from "./Keys";

export function Help({ host }: { host: Host }) {
  return (
    <dialog id="help" aria-labelledby="help-title">
      <form method="dialog">
        <h2 id="help-title">Keyboard shortcuts</h2>
        <button class="quiet" aria-label="Close">
          <Icon name="close" />
        </button>
      </form>
      <div class="topics">
        {Object.entries(SHORTCUTS).map(([topic, shortcuts]) => (
          <section>
            <h3>{topic}</h3>
            <dl>
              {shortcuts.map(({ keys, name }) => (
                <div>
                  <dt>{name}</dt>
                  <dd>
                    <Keys keys={keysIn(host, keys)[0] ?? ""} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </dialog>
  );
}
