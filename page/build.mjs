// `node build.mjs FOLDER` writes the page there, with the licences of the packages in it.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2];
const { metafile } = await build({
  entryPoints: { page: "src/main.tsx", style: "src/style.css", index: "src/index.html" },
  loader: { ".html": "copy" },
  // Only a test helper of the form library imports it.
  external: ["@rjsf/validator-ajv8"],
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
});

const folders = Object.values(metafile.outputs)
  .flatMap((output) => Object.keys(output.inputs))
  .flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`==> ${name} ${version} (${license})`, ...texts].join("\n\n");
}

writeFileSync(join(outdir, "LICENSES.txt"), [...new Set(folders)].sort().map(notice).join("\n\n\n") + "\n");
