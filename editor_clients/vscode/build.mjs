// Builds dist/: the extension, the page of its bilingual view, the licences of all in them, and
// apeqe itself with its installers.
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import which from "which";

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });

const common = { bundle: true, minify: true, target: "es2022", outdir: "dist" };
await build({
  ...common,
  entryPoints: ["src/extension.ts"],
  platform: "node",
  external: ["vscode"],
});
await build({
  ...common,
  entryPoints: ["src/webview/page.ts"],
  format: "esm",
  alias: { "apeqe-editor": "../web/static/editor.js" },
});
copyFileSync("../web/static/editor.css", "dist/editor.css");

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const bundled = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);
const notices = ["../../LICENSE", "../web/static/licenses.txt"];
for (const folder of bundled) {
  const names = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  notices.push(...names.map((name) => `${folder}/${name}`));
}
const texts = notices.map((path) => `${path}\n\n${readFileSync(path, "utf8")}`);
writeFileSync("dist/licenses.txt", texts.join("\n\n"));

const out = `${import.meta.dirname}/dist`;
const python = process.platform === "win32" ? "py" : "python3";
const [builder, ...args] = [
  ["hatchling", "build", "--target", "wheel", "--directory", out],
  ["uv", "build", "--wheel", "--out-dir", out],
].find(([name]) => which.sync(name, { nothrow: true })) ?? [
  python,
  "-m",
  "pip",
  "wheel",
  "--no-deps",
  "--wheel-dir",
  out,
  ".",
];
execFileSync(builder, args, { cwd: "../..", stdio: "inherit" });
for (const name of ["install.sh", "install.ps1"])
  copyFileSync(`../../scripts/${name}`, `dist/${name}`);
