import type { Columns, Setup } from "../protocol";
import { Select } from "./Modal";

interface Props {
  sheets: Setup["sheets"];
  columns: Columns | null;
  onChange: (columns: Columns | null) => void;
}

const letterOf = (index: number): string =>
  (index >= 26 ? letterOf(Math.floor(index / 26) - 1) : "") +
  String.fromCharCode(65 + (index % 26));

/** A table's first rows, with the two columns that are read. */
export function ColumnChooser({ sheets, columns, onChange }: Props) {
  const sheet = sheets.find(({ name }) => name === columns?.sheet) ?? sheets[0];
  if (!sheet) return null;
  const { rows } = sheet;
  const letters = Array.from(
    { length: Math.max(2, ...rows.map(([, row]) => row.length)) },
    (_, n) => letterOf(n),
  );
  const header = rows.findLast(([number]) => number < (columns?.firstRow ?? 2))?.[1] ?? [];
  const options = letters.map((letter, n): [string, string] => [
    letter,
    header[n] ? `${letter}: ${header[n].slice(0, 24)}` : letter,
  ]);
  const choose = (side: "source" | "target") => (letter: string) => {
    if (!letter) return onChange(null);
    const other = side === "source" ? "target" : "source";
    const firstRow = (rows[0]?.[0] ?? 1) + 1;
    const known = columns ?? {
      source: "A",
      target: "B",
      firstRow,
      sheet: sheets.length > 1 ? sheet.name : "",
    };
    const next = letters[letters.indexOf(letter) + 1] ?? "A";
    const spared = columns ? known[side] : side === "source" ? next : known[side];
    onChange({
      ...known,
      [side]: letter,
      [other]: known[other] === letter || (!columns && side === "source") ? spared : known[other],
    });
  };
  const role = (letter: string) =>
    letter === columns?.source ? "Source" : letter === columns?.target ? "Translation" : "";
  const automatic: [string, string] = ["", "By the header"];
  return (
    <section>
      <h3>Columns</h3>
      <div class="fields">
        <Select
          label="Source column"
          value={columns?.source ?? ""}
          options={[automatic, ...options]}
          onChange={choose("source")}
        />
        <Select
          label="Translation column"
          value={columns?.target ?? ""}
          options={[automatic, ...options]}
          onChange={choose("target")}
        />
        {columns && (
          <Select
            label="First row of text"
            value={`${columns.firstRow}`}
            options={[...new Set([...rows.map(([n]) => n), columns.firstRow])].map((n) => [
              `${n}`,
              `${n}`,
            ])}
            onChange={(row) => onChange({ ...columns, firstRow: Number(row) })}
          />
        )}
        {columns && sheets.length > 1 && (
          <Select
            label="Sheet"
            value={columns.sheet}
            options={[
              ["", "Every sheet"],
              ...sheets.map(({ name }): [string, string] => [name, name]),
            ]}
            onChange={(name) => onChange({ ...columns, sheet: name })}
          />
        )}
      </div>
      <div class="sheet" tabIndex={0} role="group" aria-label="The first rows">
        <table>
          <thead>
            <tr>
              <th>Row</th>
              {letters.map((letter) => (
                <th class={role(letter) && "chosen"}>
                  {letter} {role(letter)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([number, cells]) => (
              <tr>
                <th>{number}</th>
                {letters.map((letter, n) => (
                  <td
                    dir="auto"
                    class={
                      role(letter) && number >= (columns?.firstRow ?? 0) ? "chosen" : undefined
                    }
                  >
                    {cells[n]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
