import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Host } from "../host";
import type { Content, Dismissal, Requests, Span, Tag, Text } from "../protocol";
import { difference, missingTags, OBJECT, replace, sameContent } from "../text";
import { caretAt, Cursor } from "./cursor";
import { History, isChoice, type Edit, type Step, type Stroke } from "./history";
import { Job, type Segment } from "./job";
import { Listing } from "./listing";
import { counted, Notices } from "./notices";
import { Panels } from "./panels";
import { repetitions, type Proposal } from "./proposals";
import { Sync } from "./sync";
import { isOpen } from "./tally";

const WATCHED = "This job is only watched. Make the change in your own tool, and save there.";

const statusOf = ({ number }: Segment, confirmed: boolean) =>
  `Segment ${number} is ${confirmed ? "confirmed" : "no longer confirmed"}`;

function endOfChange(before: Content, after: Content): Span {
  const edit = difference(before.target.text, after.target.text);
  return caretAt(edit.start + edit.text.length);
}

/** The editor's state, and all that a translator can do to the job. */
export class Workbench {
  readonly job = new Job();
  readonly notices = new Notices();
  readonly listing = new Listing(this.job);
  readonly cursor = new Cursor(this.job, this.listing);
  readonly panels = new Panels(this.job);
  readonly sync: Sync;
  /** The repetitions of the last confirmed segment that still have another translation. */
  readonly repeats = signal<{ from: Segment; proposals: Proposal[] } | null>(null);
  private readonly history = new History();
  /** The segments that lost their confirmation only by being emptied. New text brings it back. */
  private readonly emptied = new Set<string>();

  constructor(readonly host: Host) {
    this.sync = new Sync(host, this.job, this.notices);
    // Wordings lie at offsets of the text that they were asked for, however that changes.
    const text = computed(() => this.cursor.segment.value?.target.text);
    text.subscribe(() => (this.cursor.asked.value = null));
    const openId = computed(() => this.cursor.segment.value?.id);
    effect(() => {
      const id = openId.value;
      if (id === undefined) return;
      untracked(() => {
        const segment = this.job.get(id);
        if (segment) this.cursor.hold(segment);
        this.sync.tell("apeqe/bilingual/focus", { id });
      });
    });
  }

  /** A host keeps the text in its own document, which nothing reaches without the server. */
  get isCutOff(): boolean {
    return !!this.host.commands && this.sync.link.value !== "connected";
  }

  type(id: string, target: Text, stroke: Stroke) {
    const segment = this.job.get(id);
    if (segment) this.change(segment, { target }, stroke);
    this.cursor.hide();
  }

  /** Whatever is typed next is undone by itself. */
  endStep() {
    this.history.endStep();
  }

  save() {
    this.endStep();
    this.sync.save();
  }

  nextFinding(direction: 1 | -1) {
    const passed = this.cursor.nextFinding(direction);
    const { checked, checkable } = this.job.totals.value;
    if (passed === undefined && this.job.rulesOnly.value && checked < checkable) {
      this.notices.flash("The rules found nothing in this list. No model has checked the meaning.");
    } else if (passed === undefined) {
      this.notices.flash(checked < checkable ? "No findings so far" : "No findings in this list");
    } else if (passed && !this.job.rulesOnly.value) {
      this.notices.flash(`Passed over ${counted(passed, "segment")} not checked yet`);
    }
  }

  showSuggestions() {
    if (!this.cursor.nearestFinding()) this.notices.flash("No finding to show in this segment");
  }

  /** Goes to the next segment that can be edited. */
  goOn() {
    const next = this.cursor.seek((segment) => segment.editable);
    const isAhead = next && this.listing.indexOf(next.id) > this.cursor.index.value;
    if (isAhead) this.cursor.open(next);
  }

  accept(choice = this.cursor.choice.value) {
    const suggestion = this.cursor.options.value?.[choice];
    this.cursor.hide();
    if (!suggestion) return;
    if (this.job.isWatched.value) return this.copy(suggestion.replacement);
    this.write(suggestion, suggestion.replacement);
    this.notices.spoken.value = "Suggestion accepted";
  }

  dismiss() {
    const segment = this.cursor.segment.value;
    const finding = this.cursor.finding.value;
    if (!segment || !finding) return;
    batch(() => {
      if (!this.dismissAll([{ id: segment.id, key: finding.key }])) return;
      this.cursor.open(segment, caretAt(finding.end));
      this.notices.spoken.value = "Finding dismissed";
    });
  }

  /** As one step of the history. */
  dismissAll(dismissed: Dismissal[]): boolean {
    if (this.sync.link.value !== "connected") {
      this.notices.flash("Cannot dismiss while apeqe is not connected");
      return false;
    }
    this.notices.hintUndoes.value = false;
    this.history.record({ dismissed });
    this.sync.setDismissed(dismissed, true);
    return true;
  }

  /** As one step of the history. A segment that has changed since it was proposed is left out. */
  changeAll(proposals: Proposal[]) {
    if (this.isCutOff) return this.notices.flash("Cannot edit while apeqe is not connected");
    const edits: Edit[] = [];
    this.job.together(() => {
      for (const { segment: proposed, target, confirms } of proposals) {
        const segment = this.job.get(proposed.id);
        if (!segment?.editable || !sameContent(segment, proposed)) continue;
        const before = { target: segment.target, confirmed: segment.confirmed };
        const confirmed =
          !!target.text && (before.confirmed || (!!confirms && segment.confirmable));
        edits.push({
          id: segment.id,
          source: segment.source.text,
          before,
          after: { target, confirmed },
        });
        this.job.change(segment, { target, confirmed });
      }
    });
    this.repeats.value = null;
    if (!edits.length) return this.notices.flash("Nothing was changed");
    this.history.record({ edits });
    this.host.commands?.startStep();
    this.sync.send();
    this.notices.flash(`Changed ${counted(edits.length, "segment")}`, true);
  }

  reviewRepeats() {
    const repeats = this.repeats.value;
    if (!repeats) return this.notices.flash("No repetition is waiting for a change");
    const title = `Repetitions of segment ${repeats.from.number}`;
    this.panels.dialog.value = { kind: "preview", title, proposals: repeats.proposals };
  }

  /** Puts a text in the place of the selection, or of the whole translation. */
  insert(text: Text, where: "selection" | "whole") {
    const whole = { start: 0, end: this.cursor.segment.value?.target.text.length ?? 0 };
    if (this.job.isWatched.value) this.copy(text);
    else this.write(where === "whole" ? whole : this.cursor.selection.value, text);
  }

  showChanges(shown: boolean) {
    this.panels.showsChanges.value = shown;
    if (!shown && this.listing.criteria.value.filter === "changed")
      this.cursor.list({ filter: "all" });
    if (!shown) return;
    this.sync.afterTyping(async () => {
      this.job.setOriginals(await this.host.request("apeqe/bilingual/originals", {}));
    });
  }

  titleOf(rule: string): string {
    return this.sync.rules.value[rule]?.title ?? rule;
  }

  addWord() {
    const segment = this.cursor.segment.value;
    const finding = this.cursor.finding.value;
    if (!segment || finding?.kind !== "spelling")
      return this.notices.flash("No misspelt word here");
    const word = segment.target.text.slice(finding.start, finding.end);
    this.keepChoice("Added to the job's words", "apeqe/bilingual/word", { word });
  }

  switchOffRule() {
    const finding = this.cursor.shown.value;
    if (finding) this.switchRule(finding.rule, false);
  }

  switchRule(rule: string, on: boolean, isReplayed = false) {
    const outcome = `“${this.titleOf(rule)}” is ${on ? "checked again" : "no longer checked"}`;
    if (!this.keepChoice(outcome, "apeqe/bilingual/rule", { rule, on }, !isReplayed)) return;
    if (!isReplayed) this.history.record({ rule, on });
    if (!on && this.listing.criteria.value.rule === rule) this.cursor.list({ rule: null });
  }

  /** Inserts a tag of the source: without one given, the first that the target lacks. */
  insertTag(tag?: Tag) {
    const segment = this.cursor.segment.value;
    tag ??= segment && missingTags(segment.source, segment.target)[0];
    if (tag) this.write(caretAt(this.cursor.selection.value.end), { text: OBJECT, tags: [tag] });
    else this.notices.flash("No tag is missing");
  }

  copySource() {
    const segment = this.cursor.segment.value;
    if (segment) this.write({ start: 0, end: segment.target.text.length }, segment.source);
  }

  confirmAndGoOn() {
    const segment = this.cursor.segment.value;
    if (!segment) return;
    if (isOpen(segment) && !this.setConfirmed(segment, true)) return;
    if (!isOpen(segment) && segment.editable) this.offerRepeats(segment);
    if (!isOpen(segment)) this.sync.tell("apeqe/bilingual/finish", { id: segment.id });
    const next = isOpen(segment) ? this.cursor.seek(isOpen) : undefined;
    if (next) this.cursor.open(next);
    else this.goOn();
    if (isOpen(segment) && !next) this.notices.flash("Every segment in this list is confirmed");
  }

  setConfirmed(segment: Segment, confirmed: boolean): boolean {
    if (!this.canEdit(segment)) return false;
    if (!segment.confirmable) {
      this.notices.flash("The file has no status for this segment");
      return false;
    }
    if (confirmed && !segment.target.text) {
      this.notices.flash("An empty translation cannot be confirmed");
      return false;
    }
    this.change(segment, { confirmed });
    if (confirmed) this.offerRepeats(segment);
    const missing = confirmed ? missingTags(segment.source, segment.target).length : 0;
    const outcome = statusOf(segment, confirmed);
    if (missing) this.notices.flash(`${outcome}, with ${counted(missing, "tag")} missing`);
    else this.notices.spoken.value = outcome;
    return true;
  }

  /** Undoes or redoes. A host that has a history gets every change of a segment. */
  travel(way: "undo" | "redo") {
    if (this.isCutOff) return this.notices.flash(`Cannot ${way} while apeqe is not connected`);
    const step = this.history[way]();
    this.repeats.value = null;
    const { commands } = this.host;
    if (commands && !(step && isChoice(step))) {
      this.sync.afterTyping(() => this.follow(() => commands[way]()));
    } else if (step) this.replay(step, way === "redo");
    else this.notices.flash(`Nothing to ${way}`);
  }

  /** Says why, if the answer is no. */
  canEdit({ editable, skipped, file }: Segment): boolean {
    const refusal = this.job.isWatched.value
      ? WATCHED
      : this.job.files.value.get(file)?.outline.refusal;
    if (!editable)
      this.notices.flash(refusal ?? `This segment is read-only (${skipped ?? "locked"})`);
    else if (this.isCutOff) this.notices.flash("Cannot edit while apeqe is not connected");
    return editable && !this.isCutOff;
  }

  private keepChoice<M extends keyof Requests>(
    outcome: string,
    method: M,
    params: Requests[M]["params"],
    canUndo = false,
  ): boolean {
    if (this.sync.link.value !== "connected") {
      this.notices.flash("Cannot change the settings while apeqe is not connected");
      return false;
    }
    this.cursor.hide();
    this.sync.afterTyping(async () => {
      await this.host.request(method, params);
      this.notices.flash(outcome, canUndo);
    });
    return true;
  }

  private offerRepeats(from: Segment) {
    const proposals = repetitions(this.job.segments.value, from);
    this.repeats.value = proposals.length ? { from, proposals } : null;
  }

  private copy(text: Text) {
    navigator.clipboard.writeText(text.text.replaceAll(OBJECT, "")).then(
      () => this.notices.flash("Copied, to paste in your own tool"),
      () => this.notices.flash("The browser does not let this page copy"),
    );
  }

  /** Runs a command of the host, and opens the segment that it changed. */
  private async follow(command: () => Promise<void>) {
    const earlier = this.job.segments.value;
    await command();
    for (const before of earlier) {
      const segment = this.job.get(before.id);
      if (segment && !sameContent(before, segment)) {
        this.cursor.open(segment, endOfChange(before, segment));
        return;
      }
    }
  }

  private replay(step: Step, forwards: boolean) {
    if ("rule" in step) this.switchRule(step.rule, step.on === forwards, true);
    else if ("dismissed" in step) {
      const first = this.job.get(step.dismissed[0]?.id ?? null);
      batch(() => {
        this.sync.setDismissed(step.dismissed, forwards);
        if (first) this.cursor.open(first);
      });
    } else if ("edits" in step) this.replayAll(step.edits, forwards);
    else this.replayEdit(step, forwards);
  }

  private replayAll(edits: Edit[], forwards: boolean) {
    this.job.together(() => {
      for (const { id, source, before, after } of edits) {
        const segment = this.job.get(id);
        if (segment?.source.text !== source) continue;
        this.job.revert(segment, forwards ? before : after, forwards ? after : before);
      }
    });
    this.sync.send();
    this.notices.flash(`${forwards ? "Redone" : "Undone"} in ${counted(edits.length, "segment")}`);
  }

  private replayEdit(step: Edit, forwards: boolean) {
    const segment = this.job.get(step.id);
    if (segment?.source.text !== step.source) return;
    const content = forwards ? step.after : step.before;
    if (content.confirmed !== segment.confirmed)
      this.notices.flash(statusOf(segment, content.confirmed));
    const selection = step.stroke?.[forwards ? "to" : "from"] ?? endOfChange(segment, content);
    batch(() => {
      this.cursor.open(segment, selection);
      this.job.revert(segment, forwards ? step.before : step.after, content);
    });
    this.sync.send();
  }

  private write(span: Span, text: Text) {
    const segment = this.cursor.segment.value;
    if (!segment) return;
    batch(() => {
      this.cursor.open(segment, caretAt(span.start + text.text.length));
      this.change(segment, { target: replace(segment.target, span, text) });
    });
  }

  private change(segment: Segment, content: Partial<Content>, stroke?: Stroke) {
    const before = { target: segment.target, confirmed: segment.confirmed };
    const after = { ...before, ...content };
    if (!this.canEdit(segment) || sameContent(before, after)) return;
    if (before.target.text) this.emptied.delete(segment.id);
    else after.confirmed ||= this.emptied.has(segment.id);
    if (after.confirmed && !after.target.text) {
      this.emptied.add(segment.id);
      after.confirmed = false;
    }
    this.notices.hintUndoes.value = false;
    if (this.repeats.peek()?.from.id === segment.id) this.repeats.value = null;
    const step = { id: segment.id, source: segment.source.text, before, after, stroke };
    if (this.history.record(step)) this.host.commands?.startStep();
    this.job.change(segment, after);
    this.sync.send();
  }
}
