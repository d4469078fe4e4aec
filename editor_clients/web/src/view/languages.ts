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

const pairs = new Map<string, Languages>();

/** The same object for the same two. */
export function languagesOf(
  source: string | null | undefined,
  target: string | null | undefined,
): Languages {
  const key = JSON.stringify([source, target]);
  const known = pairs.get(key) ?? { source: language(source), target: language(target) };
  pairs.set(key, known);
  return known;
}

const COMMON =
  `af sq am ar hy az eu be bn bs bg ca zh-Hans zh-Hant hr cs da nl nl-BE en en-GB en-US et fil
  fi fr fr-CA gl ka de de-AT de-CH el gu he hi hu is id ga it ja kn kk km ko lv lt mk ms ml mt mr mn ne
  nb nn fa pl pt pt-BR pt-PT pa ro ru sr-Cyrl sr-Latn sk sl es es-419 es-MX sw sv ta te th tr uk ur uz vi
  cy zu`.split(/\s+/);

/** For a menu: these codes and the common ones, by their names. */
export const languageOptions = (codes: string[], others = COMMON) =>
  [...new Set([...codes, ...others])]
    .filter(Boolean)
    .map((code): [string, string] => [code, language(code).name])
    .sort((a, b) => a[1].localeCompare(b[1], "en"));
