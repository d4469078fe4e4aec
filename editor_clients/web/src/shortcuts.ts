import type { Host } from "./host";
import { reword } from "./state/rewording";
import type { Workbench } from "./state/workbench";
import { words } from "./text";
import { selectedWords } from "./view/copying";

export const IS_MAC = navigator.userAgent.includes("Mac");

interface Shortcut {
  keys: string[];
  name: string;
  /** Where it applies, if not everywhere: in the target, or there while suggestions are shown. */
  scope?: "target" | "suggestions";
  /** Absent where the text field does the work. */
  run?: (bench: Workbench) => void;
}

const PAGE = 10;

const help = () => document.querySelector<HTMLDialogElement>("#help");

export const HELP_KEYS = ["F1", "Shift+F1"];

export const openHelp = () => help()?.showModal();

function focusSearch() {
  const input = document.querySelector<HTMLInputElement>("#search");
  input?.focus();
  input?.select();
}

function toggleConfirmed(bench: Workbench) {
  const segment = bench.cursor.segment.value;
  if (segment) bench.setConfirmed(segment, !segment.confirmed);
}

/** Between the translation and the side panel. */
function switchPane(bench: Workbench) {
  if (document.activeElement?.closest(".side")) bench.cursor.focus();
  else document.querySelector<HTMLElement>(".rail [tabindex='0']")?.focus();
}

function targetWords({ cursor }: Workbench): string {
  const { start, end } = cursor.selection.value;
  return words(cursor.segment.value?.target.text.slice(start, end) ?? "");
}

/** The source's side is what is selected there, or else the words behind the finding. */
export function addTerm(bench: Workbench) {
  const segment = bench.cursor.segment.value;
  if (!segment) return;
  const behind = bench.cursor.finding.value?.sourceSpans.map(({ start, end }) =>
    segment.source.text.slice(start, end),
  );
  const source = selectedWords(".source") || words(behind?.join(" ") ?? "");
  bench.panels.dialog.value = { kind: "term", segment, source, target: targetWords(bench) };
}

export function findAndReplace(bench: Workbench) {
  const find = targetWords(bench) || bench.listing.criteria.value.search;
  if (!bench.job.isWatched.value) bench.panels.dialog.value = { kind: "replace", find };
}

function backToTarget({ cursor }: Workbench) {
  cursor.hide();
  cursor.focus();
}

/** By topic. Of two with the same keys, the first that applies wins. */
// prettier-ignore
export const SHORTCUTS: Record<string, Shortcut[]> = {
  Findings: [
    { keys: ["F8"], name: "Next finding", run: (b) => b.nextFinding(1) },
    { keys: ["Shift+F8"], name: "Previous finding", run: (b) => b.nextFinding(-1) },
    { keys: ["Mod+."], name: "Show suggestions", run: (b) => b.showSuggestions() },
    { keys: ["Mod+J"], name: "Reword the selection, or all", run: (b) => void reword(b) },
    { keys: ["ArrowDown"], name: "Next suggestion", scope: "suggestions", run: (b) => b.cursor.choose(1) },
    { keys: ["ArrowUp"], name: "Previous suggestion", scope: "suggestions", run: (b) => b.cursor.choose(-1) },
    { keys: ["Enter"], name: "Accept the suggestion", scope: "suggestions", run: (b) => b.accept() },
    { keys: ["Mod+D"], name: "Dismiss the finding", run: (b) => b.dismiss() },
    { keys: ["Mod+Shift+D"], name: "Add the word to the dictionary", run: (b) => b.addWord() },
    { keys: ["Mod+Shift+F8"], name: "Switch off the rule shown", scope: "suggestions", run: (b) => b.switchOffRule() },
    { keys: ["Escape"], name: "Back to the translation", run: backToTarget },
  ],
  Segments: [
    { keys: ["Mod+Enter"], name: "Confirm and go on", run: (b) => b.confirmAndGoOn() },
    { keys: ["Mod+Shift+Enter"], name: "Confirm or unconfirm", run: toggleConfirmed },
    { keys: ["Alt+Enter"], name: "Change the repetitions too", run: (b) => b.reviewRepeats() },
    { keys: ["Enter"], name: "Go on without confirming", scope: "target", run: (b) => b.goOn() },
    { keys: ["Alt+ArrowDown"], name: "Next segment", scope: "target", run: (b) => b.cursor.step(1) },
    { keys: ["Alt+ArrowUp"], name: "Previous segment", scope: "target", run: (b) => b.cursor.step(-1) },
    { keys: ["PageDown"], name: "Ten segments on", scope: "target", run: (b) => b.cursor.step(PAGE) },
    { keys: ["PageUp"], name: "Ten segments back", scope: "target", run: (b) => b.cursor.step(-PAGE) },
  ],
  Editing: [
    { keys: ["Mod+,"], name: "Insert the next missing tag", scope: "target", run: (b) => b.insertTag() },
    { keys: ["Mod+I"], name: "Replace with the source", scope: "target", run: (b) => b.copySource() },
    { keys: ["Shift+Enter"], name: "Line break" },
    { keys: IS_MAC ? ["Mod+Shift+H"] : ["Mod+H"], name: "Find and replace", run: findAndReplace },
    { keys: ["Mod+Z"], name: "Undo", run: (b) => b.travel("undo") },
    { keys: ["Mod+Shift+Z", "Mod+Y"], name: "Redo", run: (b) => b.travel("redo") },
  ],
  Job: [
    { keys: ["Mod+S"], name: "Save", run: (b) => b.save() },
    { keys: ["Mod+F"], name: "Search, or go to #number", run: focusSearch },
    { keys: ["Mod+K"], name: "Look up the selected words", run: (b) => b.panels.lookUp(selectedWords(".text")) },
    { keys: ["Mod+E"], name: "Add the selected words as a term", run: addTerm },
    { keys: ["F6"], name: "To the side panel, and back", run: switchPane },
    { keys: ["Tab"], name: "From search to filter, order, sensitivity" },
    { keys: HELP_KEYS, name: "This list", run: openHelp },
  ],
};

/** A shortcut's keys, less those that the host needs: F1 is the Command Palette in VS Code. */
export const keysIn = ({ commands }: Host, keys: string[]) =>
  keys.filter((each) => !commands || each !== "F1");

const PLACES: Record<string, string> = { Comma: ",", Period: "." };

/** A key counts by the Latin letter or the mark that it types, or else by its place. */
// eslint-disable-next-line @typescript-eslint/no-deprecated
function keyName({ key, code, keyCode }: KeyboardEvent): string {
  if (/^[\p{sc=Latin},.]$/u.test(key)) return key.toUpperCase();
  if (/^[A-Z]\w+$/.test(key) && key !== "Dead") return key;
  // The letter that the system itself goes by, as for Ctrl+C.
  if (keyCode >= 65 && keyCode <= 90) return String.fromCharCode(keyCode);
  if (/^([ -~]|Dead)$/.test(key)) return key;
  return /^Key(.)$/.exec(code)?.[1] ?? PLACES[code] ?? key;
}

function chord(event: KeyboardEvent): string {
  const key = keyName(event);
  const mod = (IS_MAC ? event.metaKey : event.ctrlKey) && !event.getModifierState("AltGraph");
  // Some layouts have the comma or the full stop only with Shift.
  const shift = event.shiftKey && !/^[,.]$/.test(event.key);
  return [mod && "Mod", event.altKey && "Alt", shift && "Shift", key].filter(Boolean).join("+");
}

/** Runs the shortcut for a key, and hides that key from the text field and from the host. */
export function handleKey(bench: Workbench, event: KeyboardEvent) {
  // Safari ends a composition before the key that ends it, and marks that key by its code alone.
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  if (event.isComposing || event.keyCode === 229 || document.querySelector("dialog[open]")) return;
  const keys = chord(event);
  const element = event.target as Element;
  if (element.matches("input[type=search]") && /Z$|Y$/.test(keys)) return;
  const inTarget = element.closest(".cm-content") !== null;
  const scopes = { target: inTarget, suggestions: inTarget && !!bench.cursor.options.value };
  const shortcut = Object.values(SHORTCUTS)
    .flat()
    .find(
      ({ keys: known, scope }) =>
        keysIn(bench.host, known).includes(keys) && (!scope || scopes[scope]),
    );
  const segment = bench.cursor.segment.value;
  if (inTarget && segment && /^(Shift\+)?(.|Backspace|Delete)$/.test(keys)) bench.canEdit(segment);
  if (!shortcut?.run) return;
  event.preventDefault();
  event.stopPropagation();
  bench.cursor.finishSearch();
  if (element.id === "search" && keys === "Escape") bench.cursor.widen({ search: "" });
  else shortcut.run(bench);
}
