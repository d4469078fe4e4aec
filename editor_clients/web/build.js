// Builds static/ from src/. With --check it only compares, and fails if static/ is out of date.
import { build } from "esbuild";
import { readdirSync, readFileSync, rmSync, mkdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

process.chdir(import.meta.dirname);

/** The page shares editor.js with other hosts instead of holding a copy. */
const sharedEditor = {
  name: "shared-editor",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\.\/editor$/ }, () => ({ path: "./editor.js", external: true })),
};

const { outputFiles, metafile } = await build({
  entryPoints: [
    "src/editor.tsx",
    "src/browser/page.ts",
    "src/browser/index.html",
    "src/browser/icon.svg",
    "src/browser/icon.ico",
  ],
  entryNames: "[name]",
  outdir: "static",
  loader: { ".html": "copy", ".svg": "copy", ".ico": "copy" },
  plugins: [sharedEditor],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  legalComments: "none",
  metafile: true,
  write: false,
});

/** The licence of each package that is in the bundle. */
function licences() {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
  });
  return texts.join("\n\n");
}

const built = new Map(outputFiles.map((file) => [basename(file.path), Buffer.from(file.contents)]));
built.set("licenses.txt", Buffer.from(licences()));

if (process.argv.includes("--check")) {
  const present = readdirSync("static");
  const stale = [...new Set([...present, ...built.keys()])].filter(
    (name) => !present.includes(name) || !built.get(name)?.equals(readFileSync(`static/${name}`)),
  );
  if (stale.length) {
    console.error(`static/ does not match src/ (${stale.join(", ")}): run "npm run build"`);
    process.exit(1);
  }
} else {
  rmSync("static", { recursive: true, force: true });
  mkdirSync("static");
  for (const [name, data] of built) writeFileSync(`static/${name}`, data);
}
