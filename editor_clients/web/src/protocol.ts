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
}

export interface Finding extends Span {
  /** Stays the same as long as the finding and its neighbouring words do. */
  key: string;
  kind: "word" | "omission" | "placeholder" | "number" | "term" | "memory";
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

export interface Change extends Content {
  id: string;
  /** With `base`, identifies the segment when the file has changed under the editor. */
  source: string;
  /** The target that the file held when the change was made. */
  base: string;
}

export interface Row extends Content {
  id: string;
  source: Text;
  editable: boolean;
  confirmable: boolean;
  /** Why the segment is not checked. */
  skipped: string | null;
  /** `rules`: the model has not seen this text. `underlines`: suggestions are still to come. */
  stage: "rules" | "underlines" | "complete";
  score: number;
  findings: Finding[];
  /** What the file holds, if that is something else. */
  saved: Content | null;
  /** Whether someone else changed this target in the file too. */
  conflict: boolean;
  /** Why this target cannot be written to the file. */
  problem: string | null;
}

export type Sensitivity = "low" | "normal" | "high";

export interface Checking {
  state:
    "checking" | "ready" | "loading" | "downloading" | "modelMissing" | "noModel" | "modelFailed";
  message: string;
  sensitivity: Sensitivity;
}

export interface Outline {
  name: string;
  format: string;
  sourceLang: string | null;
  targetLang: string | null;
  /** The first part of the file that could not be read. */
  problem: string | null;
  /** Choices that the reader made, such as a guessed encoding. */
  notes: string[];
}

export interface Update {
  outline: Outline;
  rows: Row[];
  checking: Checking;
  /** Unsaved changes whose segments are no longer in the file. */
  orphans: Change[];
  /** Trouble that lasts, such as that unsaved changes would not survive a crash. */
  warning: string | null;
  /** What is wrong with the project's settings, its glossary or its memory. */
  troubles: string[];
}

export interface Notifications {
  /** Every row, in file order. */
  "apeqe/bilingual/document": Update;
  /** The rows that changed. */
  "apeqe/bilingual/rows": Update;
}

type Nothing = Record<string, never>;

/** Whatever a request changes is notified before the request is answered. */
export interface Requests {
  "apeqe/bilingual/open": { params: { changes: Change[] }; result: { recovered: number } };
  "apeqe/bilingual/change": { params: { changes: Change[] }; result: null };
  "apeqe/bilingual/refresh": { params: Nothing; result: { reloaded: boolean } };
  "apeqe/bilingual/save": { params: Nothing; result: { reloaded: boolean } };
  "apeqe/bilingual/discardOrphans": { params: Nothing; result: null };
  "apeqe/bilingual/focus": { params: { id: string }; result: null };
  /** The translator is done with a segment, though that does not change its status. */
  "apeqe/bilingual/finish": { params: { id: string }; result: null };
  "apeqe/bilingual/dismiss": {
    params: { id: string; key: string; dismissed: boolean };
    result: null;
  };
  "apeqe/bilingual/sensitivity": { params: { sensitivity: Sensitivity }; result: null };
  "apeqe/bilingual/download": { params: Nothing; result: null };
}
