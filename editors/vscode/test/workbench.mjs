// Starts code-server on the current folder, with its data under $HOME, and opens it in headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const data = path.join(homedir(), "data");
export const userSettings = path.join(data, "User", "settings.json");

const settings = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function which(program) {
  return execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
}

async function startCodeServer(extensions, trusted) {
  const flags = [
    ...["--user-data-dir", data, "--extensions-dir", extensions, "--auth", "none", "--bind-addr", "127.0.0.1:0"],
    ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
    ...(trusted ? ["--disable-workspace-trust"] : []),
  ];
  // code-server runs the first node on PATH, and its extension host fails on any older than the one beside it.
  const PATH = `${path.dirname(which("code-server"))}:${process.env.PATH}`;
  const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}" };
  // The test that runs this script ends the whole process group afterwards.
  const server = spawn("code-server", flags, { env, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface({ input: server.stdout })) {
    const address = line.match(/listening on (http:\S+)/)?.[1];
    if (address) {
      server.stdout.resume();
      return address;
    }
  }
  throw new Error("code-server ended before it listened");
}

/** Runs in the page. Until `busy` is cleared, idle work gets only the turns that its timeouts force. */
function withholdIdleTime() {
  const whenIdle = globalThis.requestIdleCallback.bind(globalThis);
  globalThis.busy = true;
  globalThis.requestIdleCallback = (work, options) =>
    globalThis.busy && options?.timeout
      ? setTimeout(() => work({ didTimeout: true, timeRemaining: () => 0 }), options.timeout)
      : whenIdle(work, options);
}

export async function openWorkbench({ extensions, trusted, busy, patience }) {
  fs.mkdirSync(path.dirname(userSettings), { recursive: true });
  fs.writeFileSync(userSettings, JSON.stringify(settings));
  const [address, browser] = await Promise.all([
    startCodeServer(extensions, trusted),
    chromium.launch({
      executablePath: which("chromium"),
      // Nothing but code-server is to be reached.
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"],
      timeout: patience,
    }),
  ]);
  const deviceScaleFactor = process.env.TFLS_TEST_SCREENSHOT ? 2 : 1;
  const page = await browser.newPage({ viewport: { width: 1100, height: 660 }, deviceScaleFactor });
  page.setDefaultTimeout(patience);
  if (busy) {
    await page.addInitScript(withholdIdleTime);
  }
  await page.goto(`${address}?folder=${encodeURIComponent(process.cwd())}`);
  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  return { browser, page };
}

/** Returns what the extension host and tfls have logged. */
export function logs() {
  const folder = path.join(data, "logs");
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => /(exthost|tfls)\.log$/.test(name));
  return names.map((name) => `${name}:\n${fs.readFileSync(path.join(folder, name), "utf8")}`).join("\n");
}
