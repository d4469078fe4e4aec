import type { Host } from "../host";

const REWORDINGS: [RegExp, string][] = [
  [/\. To check meaning too, run: .*?(?=\. No model has|$)/, ""],
  [/; try: apeqe dictionaries install \S+/, "; Settings offers one"],
  [/use --target-lang en/, "choose English as the target in Settings"],
  [/with --source-lang and --target-lang|with --target-lang/, "in Settings"],
  [
    /add a header row that names the columns source and target(, or their languages)?/,
    "choose its columns in Settings",
  ],
  [/; rename the others/, "; choose its columns in Settings"],
];

/** Where a message advises a flag or a command, the workbench has a place of its own for that. */
export const plain = (host: Host, message: string) =>
  REWORDINGS.reduce(
    (text, [advice, own]) => (host.navigate ? text.replace(advice, own) : text),
    message,
  );

export const capitalised = (text: string) => text.replace(/^./, (first) => first.toUpperCase());
