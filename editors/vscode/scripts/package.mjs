// Packs the extension and a server into a VSIX for one platform.
//
//   node scripts/package.mjs [--server PROGRAM] [--os GOOS] [--arch GOARCH] [--version V] [--out FOLDER]
//
// Without --server it builds one. Each run has its own staging folder, so a release may pack in parallel.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = fileURLToPath(new URL("..", import.meta.url));
const repository = path.join(extension, "..", "..");
const platforms = { linux: "linux", darwin: "darwin", windows: "win32" };
const architectures = { amd64: "x64", arm64: "arm64" };

const readManifest = (folder) => JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
const goName = (table, nodeName) => Object.keys(table).find((name) => table[name] === nodeName);

const manifest = readManifest(extension);
const { values: options } = parseArgs({
  options: {
    server: { type: "string" },
    os: { type: "string", default: goName(platforms, process.platform) },
    arch: { type: "string", default: goName(architectures, process.arch) },
    version: { type: "string", default: manifest.version },
    out: { type: "string", default: "." },
  },
});
if (!platforms[options.os] || !architectures[options.arch]) {
  console.error(`No VSIX for ${options.os}/${options.arch}: use linux, darwin or windows, and amd64 or arm64.`);
  process.exit(2);
}

function addServer(stage) {
  const program = path.join(stage, "bin", options.os === "windows" ? "tfls.exe" : "tfls");
  fs.mkdirSync(path.dirname(program));
  if (options.server) {
    fs.copyFileSync(options.server, program);
    return;
  }
  execFileSync("go", ["build", "-trimpath", "-ldflags=-s -w", "-o", program, "./cmd/tfls"], {
    cwd: repository,
    env: { ...process.env, GOOS: options.os, GOARCH: options.arch, CGO_ENABLED: "0" },
    stdio: "inherit",
  });
}

/** Bundles the client, and returns the folders of the npm packages that went into it. */
async function bundle(stage) {
  const { metafile } = await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outfile: path.join(stage, manifest.main),
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  return [...new Set(folders)].sort().map((folder) => path.join(extension, folder));
}

function notice(folder) {
  const { name, version } = readManifest(folder);
  const licence = fs.readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) {
    throw new Error(`${name} has no licence file`);
  }
  return `\n${"=".repeat(80)}\n${name} ${version} (npm)\n\n${fs.readFileSync(path.join(folder, licence), "utf8")}`;
}

const stage = fs.mkdtempSync(path.join(tmpdir(), "tfls-vsix-"));
try {
  const { scripts, dependencies, devDependencies, ...shipped } = manifest;
  const files = ["bin", "dist", "syntaxes", "LICENSE", "THIRD_PARTY_NOTICES"];
  fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...shipped, version: options.version, files }));
  for (const name of ["README.md", "syntaxes"]) {
    fs.cpSync(path.join(extension, name), path.join(stage, name), { recursive: true });
  }
  for (const name of ["LICENSE", "THIRD_PARTY_NOTICES"]) {
    fs.copyFileSync(path.join(repository, name), path.join(stage, name));
  }
  fs.appendFileSync(path.join(stage, "THIRD_PARTY_NOTICES"), (await bundle(stage)).map(notice).join(""));
  addServer(stage);

  const target = `${platforms[options.os]}-${architectures[options.arch]}`;
  fs.mkdirSync(options.out, { recursive: true });
  const packagePath = path.resolve(options.out, `tfls-${options.version}-${target}.vsix`);
  await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
} finally {
  fs.rmSync(stage, { recursive: true, force: true });
}
