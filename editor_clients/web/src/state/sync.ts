import { effect, signal } from "@preact/signals";
import type { Host, Listener } from "../host";
import type {
  Change,
  Content,
  Dismissal,
  LeftOver,
  Notifications,
  Requests,
  Rule,
  Sensitivity,
} from "../protocol";
import type { Job, Segment } from "./job";
import { counted, type Notices } from "./notices";

const RELOADED = "The file changed on disk and was read again. Your unsaved changes are kept.";
const PUT_OFF = "Plural forms are confirmed together, once all of them are translated";

const restored = (count: number) => `Restored unsaved changes in ${counted(count, "segment")}.`;

/** Keeps the job and the server in step, one operation at a time. */
export class Sync implements Listener {
  readonly link = signal<"connecting" | "connected" | "lost">("connecting");
  readonly advice = signal("");
  readonly saving = signal(false);
  /** Whether a save left out a segment that still cannot be written. */
  readonly blocked = signal(false);
  /** A choice that the server has yet to take. Reports that are under way have the old one. */
  readonly chosenSensitivity = signal<Sensitivity | null>(null);
  /** The rules in a translator's words, by name. */
  readonly rules = signal<Record<string, Rule>>({});
  private isOpen = false;
  private queue = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly job: Job,
    private readonly notices: Notices,
  ) {
    effect(() => {
      if (!job.totals.value.problems) this.blocked.value = false;
    });
  }

  connected() {
    this.link.value = "connected";
    this.isOpen = false;
    this.enqueue(() => this.flush());
  }

  disconnected(advice = "Keep this view open: your typing is sent once it is back.") {
    const wasConnected = this.link.value === "connected";
    this.advice.value = advice;
    this.link.value = "lost";
    if (wasConnected) this.host.unsent?.store(this.job.unsent());
  }

  notified(method: string, params: unknown) {
    if (method === "apeqe/bilingual/document") {
      this.job.load(params as Notifications[typeof method]);
    } else if (method === "apeqe/bilingual/rows") {
      this.job.update(params as Notifications[typeof method]);
    }
  }

  /** Sends the job's new changes. */
  send() {
    this.host.unsent?.store(this.job.unsent());
    this.enqueue(() => this.flush());
  }

  /** Runs `action` once all typing so far is in the document. */
  afterTyping(action: () => void | Promise<void>) {
    this.enqueue(async () => {
      await this.flush();
      await action();
    });
  }

  /** Resolves once the server has taken all that was sent so far. */
  settled(): Promise<void> {
    return this.queue;
  }

  save() {
    if (this.link.value !== "connected") {
      this.notices.flash("Cannot save while apeqe is not connected");
      return;
    }
    this.afterTyping(() => (this.host.commands ? this.host.commands.save() : this.saveOnServer()));
  }

  /** Ends a conflict in favour of a version, or with null, of the file's. */
  resolve({ id, saved: seen }: Segment, keep: Content | null) {
    if (this.link.value !== "connected") {
      this.notices.flash("Cannot choose while apeqe is not connected");
      return;
    }
    if (!seen) return;
    this.afterTyping(async () => {
      await this.host.request("apeqe/bilingual/resolve", { id, keep, seen });
      if (this.host.commands) await this.apply([]);
    });
  }

  /** The findings go at once, and come back if the server does not hear of it. */
  setDismissed(findings: Dismissal[], dismissed: boolean) {
    this.job.setHidden(findings, dismissed);
    this.afterTyping(async () => {
      await this.host.request("apeqe/bilingual/dismiss", { findings, dismissed });
    });
    this.queue = this.queue.then(() => this.job.setHidden(findings, false));
  }

  setSensitivity(sensitivity: Sensitivity) {
    const { checking } = this.job;
    this.chosenSensitivity.value = sensitivity;
    this.enqueue(async () => {
      await this.host.request("apeqe/bilingual/sensitivity", { sensitivity });
      if (checking.value) checking.value = { ...checking.value, sensitivity };
    });
    this.queue = this.queue.then(() => {
      if (this.chosenSensitivity.value === sensitivity) this.chosenSensitivity.value = null;
    });
  }

  /** Looks whether the file changed on disk, and whether other tabs have left work behind. */
  refresh() {
    this.enqueue(async () => {
      const { reloaded } = await this.host.request("apeqe/bilingual/refresh", {});
      if (reloaded) this.notices.show("warning", RELOADED);
      const send = (leftOver: LeftOver) => this.host.request("apeqe/bilingual/recover", leftOver);
      const found = await this.host.unsent?.handOver?.(send, "stranded");
      if (found?.recovered) this.notices.show("info", restored(found.recovered));
    });
  }

  /** Makes a request whose effects come back as notifications. */
  tell<M extends keyof Requests>(method: M, params: Requests[M]["params"]) {
    this.enqueue(async () => {
      await this.host.request(method, params);
    });
  }

  private async open() {
    const first = this.job.outline.value === null;
    const own = this.host.commands ? [] : this.job.unsaved();
    const send = (left: LeftOver) =>
      this.job.reopening(() =>
        this.host.request("apeqe/bilingual/open", {
          ...left,
          changes: [...left.changes, ...own],
          whole: !first,
        }),
      );
    const { recovered } = await (this.host.unsent?.handOver?.(send, "all") ??
      send({ changes: [] }));
    this.isOpen = true;
    this.notices.banner.value = null;
    this.acknowledge(own);
    const { notes = [], refusal } = this.job.outline.value ?? {};
    const news = notes.filter((note) => !refusal?.includes(note)).map((note) => `File: ${note}.`);
    if (recovered) news.push(restored(recovered));
    if (first && news.length) this.notices.show("info", news.join(" "));
    if (first) this.rules.value = await this.host.request("apeqe/bilingual/rules", {});
  }

  private acknowledge(changes: Change[]) {
    if (this.job.acknowledge(changes)) this.notices.flash(PUT_OFF);
    this.host.unsent?.store(this.job.unsent());
  }

  private async saveOnServer() {
    this.saving.value = true;
    try {
      const { reloaded } = await this.host.request("apeqe/bilingual/save", {});
      if (reloaded) {
        this.notices.show("warning", `Not saved. ${RELOADED} Look them over, then save again.`);
      } else {
        const { conflicts, problems } = this.job.totals.value;
        const except = conflicts ? `, except ${counted(conflicts, "conflict")}` : "";
        this.notices.banner.value = null;
        this.blocked.value = problems > 0;
        if (!problems) this.notices.flash(`Saved${except}`);
      }
    } finally {
      this.saving.value = false;
    }
  }

  private async flush() {
    const changes = this.job.unsent();
    if (!changes.length) return;
    await this.apply(changes);
    this.acknowledge(changes);
  }

  private async apply(changes: Change[]) {
    await this.host.apply(changes);
    if (this.host.commands) await this.host.request("apeqe/bilingual/refresh", {});
  }

  /** Without a connection nothing runs: `connected` sends whatever was typed meanwhile. */
  private enqueue(operation: () => Promise<void>) {
    const online = () => this.link.peek() === "connected";
    this.queue = this.queue
      .then(async () => {
        if (!online()) return;
        if (!this.isOpen) await this.open();
        await operation();
      })
      .catch((error: unknown) => {
        if (online()) this.notices.fail(error);
      });
  }
}
