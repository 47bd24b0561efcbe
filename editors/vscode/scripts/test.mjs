// Runs the unit tests. They are bundled first, since Node.js 20 cannot run TypeScript.
import { spawnSync } from "node:child_process";
import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["test/*.test.ts"],
  outdir: "node_modules/.cache/test",
  bundle: true,
  platform: "node",
  packages: "external",
  metafile: true,
});
const files = Object.keys(metafile.outputs).map((file) => `./${file}`);
const failed = files.filter((file) => spawnSync(process.execPath, [file], { stdio: "inherit" }).status !== 0);
process.exit(files.length > 0 && failed.length === 0 ? 0 : 1);
