/** The server's extensions of LSP for a bilingual view. Offsets count code points. */

export interface Tag {
  key: string;
  label: string;
}

/** Plain text with one U+FFFC for each of its inline tags. */
export interface Text {
  text: string;
  tags: Tag[];
}

export interface Span {
  start: number;
  end: number;
}

export interface Suggestion extends Span {
  replacement: Text;
  preferred: boolean;
  /** Whether it cannot change the meaning, and has one possible form. */
  safe: boolean;
}

export interface Finding extends Span {
  /** Stays the same as long as the finding and its neighbouring words do. */
  key: string;
  kind:
    | "word"
    | "omission"
    | "placeholder"
    | "number"
    | "term"
    | "memory"
    | "consistency"
    | "spelling"
    | "untranslated"
    | "typography"
    | "verbatim"
    | "length";
  rule: string;
  severity: "error" | "warning";
  confidence: number;
  message: string;
  suggestions: Suggestion[];
  sourceSpans: Span[];
}

/** What a translator can change in a segment. */
export interface Content {
  target: Text;
  confirmed: boolean;
}

/** A segment as a file holds it. */
export interface State extends Content {
  /** `unknown` is for a base that the file may never have held: it merges with nothing. */
  status: "draft" | "rejected" | "confirmed" | "signed-off" | "unknown";
  /** The status in the file's own words. */
  marks: string;
}

/** A version vector: how many changes of each author a change knew of, itself included. */
export type Clock = Record<string, number>;

export interface Change extends Content {
  id: string;
  source: string;
  /** What the file held when the change was begun. */
  base: State;
  /** A change replaces those that it knew of. With any other, it is in conflict. */
  clock: Clock;
  /** The server's notes, which a change takes over from the one that it continues. */
  neighbours?: string[];
  overrules?: boolean;
}

/** Changes that did not reach the server they were meant for. */
export interface LeftOver {
  changes: Change[];
  /** In the first version of the browser's storage. The server migrates them. */
  changesV1?: unknown[];
}

export interface Row extends State {
  /** Stays the same when other segments come, go or move. */
  id: string;
  /** The file's own id, or a number. */
  label: string;
  /** Where the text is used, and what the file tells the translator about it. */
  context: string;
  note: string;
  limit: { size: number; inBytes: boolean } | null;
  /** Differs from the outline's in a job with several target languages. */
  targetLang: string | null;
  source: Text;
  editable: boolean;
  /** Whether the file asks that it be left as it is. */
  locked: boolean;
  confirmable: boolean;
  /** Why the segment is not checked. */
  skipped: string | null;
  /** `rules`: the model has not seen this text. `underlines`: suggestions are still to come. */
  stage: "rules" | "underlines" | "complete";
  /** The share of words that are likely to need an edit. */
  score: number;
  /** From 0 to 1: how much the segment needs a look. */
  risk: number;
  findings: Finding[];
  /** What the file holds, if that is something else. The row itself is what a save would write. */
  saved: State | null;
  /** The unsaved change that the row shows. */
  draft: Change | null;
  /** Unsaved changes to the same segment from other tabs. */
  rivals: Change[];
  /** Whether the user has to choose between versions. Until then, a save leaves the segment out. */
  conflict: boolean;
  /** Why this target cannot be written to the file. */
  problem: string | null;
  /** For a plural form: its name if it has one, and the first numbers that it serves. */
  plural: { category: string; counts: number[] } | null;
  /** Where the file's tool got the target from, such as `85% match`. */
  origin: string;
  /** The file in a package that holds it. */
  member?: string;
  /** In a watched job, the number that the file's own tool shows. */
  toolNumber?: string;
}

export type Sensitivity = "low" | "normal" | "high";

export interface Checking {
  state:
    "checking" | "ready" | "loading" | "downloading" | "modelMissing" | "noModel" | "modelFailed";
  message: string;
  sensitivity: Sensitivity;
  /** The rules and kinds that are switched off. */
  ignored: string[];
}

export interface Outline {
  name: string;
  format: string;
  sourceLang: string | null;
  targetLang: string | null;
  /** The first part of the file that could not be read. */
  problem: string | null;
  /** Why the file is never written. No row is editable then. */
  refusal: string | null;
  /** Choices that the reader made, such as a guessed encoding. */
  notes: string[];
}

export interface File {
  /** What the ids of its rows start with. */
  id: string;
  /** Its path in the job's folder. A job that is one file has none. */
  name: string;
  order: number;
  outline: Outline;
}

/** A job that the server reads from disk. */
export interface JobState {
  isFolder: boolean;
  /** Whether it is another tool's to write. */
  isWatched: boolean;
  /** How many files have yet to be read. */
  pending: number;
  unread: { name: string; reason: string }[];
  /** How often that other tool has saved. */
  saves: number;
}

export interface Update {
  /** Of the whole job. */
  outline: Outline;
  /** Those that are new or have changed. */
  files: File[];
  /** Null if it has not changed, or if an editor holds the text. */
  job: JobState | null;
  rows: Row[];
  checking: Checking;
  /** Unsaved changes whose segments are no longer in the file. */
  orphans: Change[];
  /** Trouble that lasts, such as that unsaved changes would not survive a crash. */
  warning: string | null;
  /** What is wrong with the project's settings, its glossary or its memory. */
  troubles: string[];
  /** The name of the memory in use, or null if it is off. */
  memory: string | null;
}

export interface Dismissal {
  id: string;
  key: string;
}

/** A rule in a translator's words. */
export interface Rule {
  title: string;
  explanation: string;
}

/** From a reference memory. */
export interface Match {
  source: Text;
  target: Text;
  file: string;
  /** From 0 to 1. */
  likeness: number;
}

export interface Context {
  terms: { words: string; approved: string[]; forbidden: string[] }[];
  matches: Match[];
  hasGlossary: boolean;
  hasReference: boolean;
}

export interface Lesson {
  key: string;
  source: string;
  mt: string;
  target: string;
}

export interface RecentJob {
  path: string;
  name: string;
  folder: string;
  watch: boolean;
  sourceLang: string | null;
  targetLang: string | null;
}

export interface Entry {
  name: string;
  path: string;
  isFolder: boolean;
}

export interface Folder {
  path: string;
  parent: string | null;
  entries: Entry[];
  places: Entry[];
  /** The path that was asked for, if that is a file. */
  file: string | null;
}

export interface Need {
  kind: "model" | "dictionary";
  /** `none`: there is none to be had. */
  state: "ready" | "missing" | "downloading" | "failed" | "none" | "off";
  size?: string;
  percent?: number;
  message?: string;
}

export interface Columns {
  source: string;
  target: string;
  firstRow: number;
  sheet: string;
}

/** An empty one is not set. */
export interface Choices {
  sourceLang: string;
  targetLang: string;
  onlyLang: string;
  columns: Columns | null;
  glossary: string[];
  tm: string[];
  memory: string;
}

export interface Setup extends Choices {
  /** Where the choices are kept. */
  file: string;
  folder: string;
  /** The named memories on this computer. */
  clients: string[];
  /** The first rows of a table, by their numbers. */
  sheets: { name: string; rows: [number, string[]][] }[];
  /** The settings that flags have fixed. */
  fixed: string[];
}

export interface Notifications {
  /** Every row of the one file in `files`, in order. */
  "apeqe/bilingual/document": Update;
  /** The rows that changed. */
  "apeqe/bilingual/rows": Update;
}

type Nothing = Record<string, never>;

/** Whatever a request changes is notified before the request is answered. */
export interface Requests {
  /** Answers once there are rows, or with `whole`, once every file has been read. */
  "apeqe/bilingual/open": { params: LeftOver & { whole: boolean }; result: { recovered: number } };
  /** Also takes up the unsaved changes of tabs that have been closed. */
  "apeqe/bilingual/recover": { params: LeftOver; result: { recovered: number } };
  /** Keeps the draft, a rival, or with null the file's version, which the user has `seen`. */
  "apeqe/bilingual/resolve": {
    params: { id: string; keep: Content | null; seen: State };
    result: null;
  };
  "apeqe/bilingual/change": { params: { changes: Change[] }; result: null };
  "apeqe/bilingual/refresh": { params: Nothing; result: { reloaded: boolean } };
  "apeqe/bilingual/save": { params: Nothing; result: { reloaded: boolean } };
  "apeqe/bilingual/discardOrphans": { params: Nothing; result: null };
  "apeqe/bilingual/focus": { params: { id: string }; result: null };
  /** The translator is done with a segment, though that does not change its status. */
  "apeqe/bilingual/finish": { params: { id: string }; result: null };
  "apeqe/bilingual/dismiss": {
    params: { findings: Dismissal[]; dismissed: boolean };
    result: null;
  };
  "apeqe/bilingual/sensitivity": { params: { sensitivity: Sensitivity }; result: null };
  /** These three are kept in the job's settings. */
  "apeqe/bilingual/rule": { params: { rule: string; on: boolean }; result: null };
  "apeqe/bilingual/word": { params: { word: string }; result: null };
  "apeqe/bilingual/term": {
    params: { id: string; source: string; target: string; forbidden: string };
    result: null;
  };
  "apeqe/bilingual/download": { params: Nothing; result: null };
  /** Other wordings for a span, of which one is taken. With null, the edits of a whole post-edit. */
  "apeqe/bilingual/reword": { params: { id: string; span: Span | null }; result: Suggestion[] };
  "apeqe/bilingual/rules": { params: Nothing; result: Record<string, Rule> };
  "apeqe/bilingual/context": { params: { id: string }; result: Context };
  "apeqe/bilingual/concordance": { params: { id: string; words: string }; result: Match[] };
  /** The machine translations that the memory knows to lie behind saved texts. */
  "apeqe/bilingual/originals": { params: Nothing; result: [id: string, mt: string][] };
  /** The latest of those that mention `search`. */
  "apeqe/bilingual/lessons": {
    params: { search: string };
    result: { lessons: Lesson[]; total: number; dismissals: number };
  };
  "apeqe/bilingual/forget": { params: { key: string; forgotten: boolean }; result: null };

  // Only `apeqe edit` serves these.
  "apeqe/workbench/recent": { params: Nothing; result: RecentJob[] };
  "apeqe/workbench/forget": { params: { path: string }; result: null };
  "apeqe/workbench/browse": {
    params: { path: string; kind: "job" | "glossary" | "tm" };
    result: Folder;
  };
  /** These two answer with the id by which the job is opened. */
  "apeqe/workbench/choose": { params: { path: string; watch: boolean }; result: string };
  "apeqe/workbench/example": { params: Nothing; result: string };
  /** `fetch` starts a download. */
  "apeqe/workbench/needs": {
    params: { sourceLang: string; targetLang: string; fetch: Need["kind"] | "" };
    result: Need[];
  };
  /** Of the job, or of the file with this name in it. `values` are those of `apeqe.toml` to keep. */
  "apeqe/workbench/setup": {
    params: { name: string; values: Record<string, unknown> };
    result: Setup;
  };
  "apeqe/workbench/report": {
    params: { format: "html" | "xlsx" };
    result: { name: string; base64: string };
  };
  "apeqe/workbench/quit": { params: Nothing; result: null };
}
