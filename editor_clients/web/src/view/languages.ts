interface Language {
  /** For the `lang` attribute, which picks fonts and a screen reader's voice. */
  tag: string;
  name: string;
  dir: "ltr" | "rtl" | "auto";
}

const RIGHT_TO_LEFT_SCRIPTS = /^(Adlm|Arab|Hebr|Mand|Nkoo|Rohg|Samr|Syrc|Thaa)$/;
const names = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });

/** Where the language is unknown, each text's first letter decides its direction. */
export function language(code: string | null | undefined): Language {
  try {
    const locale = new Intl.Locale(code?.replaceAll("_", "-") ?? "");
    const rtl = RIGHT_TO_LEFT_SCRIPTS.test(locale.maximize().script ?? "");
    const tag = locale.baseName;
    return { tag, name: names.of(tag) ?? tag, dir: rtl ? "rtl" : "ltr" };
  } catch {
    return { tag: "", name: code ?? "", dir: "auto" };
  }
}

export interface Languages {
  source: Language;
  target: Language;
}

/** The job's own, unless a segment is translated into another language. */
export function languagesOf(job: Languages, targetCode: string | null): Languages {
  if (targetCode === null || targetCode === job.target.tag) return job;
  const target = language(targetCode);
  return target.tag === job.target.tag ? job : { ...job, target };
}
