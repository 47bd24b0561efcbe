// Plays a scenario in VS Code. ../../testdata/README.md describes the steps that all editors share.
import assert from "node:assert/strict";
import fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { logs, openWorkbench, userSettings } from "./workbench.mjs";

const patience = 180_000;
const briefly = { timeout: 10_000 };
const script = JSON.parse(process.env.TFLS_TEST_STEPS);

// Three steps, which come first, shape the launch: "restricted", "busy" and "extension FOLDER".
const launch = { extensions: path.join(homedir(), "extensions"), trusted: true, busy: false, patience };
// Without its index, VS Code takes every folder for an installed extension.
fs.cpSync(process.argv[2], launch.extensions, { recursive: true, filter: (file) => !file.endsWith("extensions.json") });
for (const [verb, folder] of script) {
  if (verb === "restricted") {
    launch.trusted = false;
  } else if (verb === "busy") {
    launch.busy = true;
  } else if (verb === "extension") {
    fs.cpSync(folder, path.join(launch.extensions, folder), { recursive: true });
  }
}
const { browser, page } = await openWorkbench(launch);
const { keyboard } = page;
const status = page.locator('[id="tfls.tfls.schemas"]');
const editor = page.locator(".editor-instance .monaco-editor").first();
const problems = page.locator(".markers-panel .monaco-list-row");

const see = (part) => part.waitFor(briefly);
const click = (part) => part.click(briefly);

/** Repeats an action until it succeeds, since a busy workbench drops keys and closes widgets. */
async function retry(action) {
  for (const deadline = Date.now() + patience; ; await sleep(200)) {
    try {
      return await action();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

function row(container, text) {
  return page.locator(`${container} .monaco-list-row`).filter({ hasText: text }).first();
}

function command(title) {
  return retry(async () => {
    await keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(`>${title}`, briefly);
    await page.locator(".quick-input-list .label-name").getByText(title, { exact: true }).first().click(briefly);
  });
}

function show(file) {
  return retry(async () => {
    await page.locator(".explorer-folders-view").getByText(file, { exact: true }).dblclick(briefly);
    await page.locator(`.editor-instance .monaco-editor[data-uri$="/${file}"]`).waitFor(briefly);
  });
}

/** Selects the only occurrence of a text, and leaves the focus in the editor. */
function select(text) {
  return retry(async () => {
    await page.locator(".tab.active .label-name").click(briefly);
    await keyboard.press("Control+f");
    const input = editor.locator(".find-widget.visible .find-part textarea");
    await input.fill("", briefly);
    await input.fill(text, briefly);
    await editor.locator(".matchesCount", { hasText: "1 of 1" }).waitFor(briefly);
    await input.press("Escape", briefly);
    await editor.and(page.locator(".focused")).waitFor(briefly);
  });
}

/** Types after a text, and acts on the suggestion with a label. */
async function suggest(after, typed, label, act) {
  await select(after);
  await keyboard.press("ArrowRight");
  await keyboard.type(typed, { delay: 30 });
  const offered = page
    .locator(".suggest-widget.visible .monaco-list-row:not(:has(.codicon-symbol-text))")
    .filter({ has: page.locator(".label-name").getByText(label, { exact: true }) });
  await retry(async () => {
    await keyboard.press("Escape");
    await keyboard.press("Control+Space");
    await act(offered);
  });
}

/** Acts on a part of a notification. A toast fades after a while; the bell shows it again. */
function inNotification(part, act) {
  return retry(async () => {
    if (!(await part.isVisible())) {
      await page.locator('[id="status.notifications"]').click(briefly);
    }
    await act(part);
  });
}

async function showProblems() {
  const panel = page.locator(".markers-panel");
  await retry(async () => {
    if (!(await panel.isVisible())) {
      await page.locator('[id="status.problems"]').click(briefly);
    }
    await panel.waitFor(briefly);
  });
}

const steps = {
  async open(file) {
    await show(file);
    await status.locator(".codicon-check, .codicon-warning").waitFor();
  },
  async ignores(file) {
    await show(file);
    await status.waitFor({ state: "hidden" });
  },
  language: (name) => page.locator('[id="status.editor.mode"]', { hasText: name }).waitFor(),
  async problem(text) {
    await editor.locator(".squiggly-error, .squiggly-warning").first().waitFor({ state: "attached" });
    await showProblems();
    await problems.filter({ hasText: text }).first().waitFor();
  },
  clean: () => page.locator('[id="status.problems"]', { hasText: /^\s*0\s+0\b/ }).waitFor(),
  async schemas(text) {
    await retry(async () => {
      await click(status.filter({ hasText: text }));
      await see(row(".quick-input-list", text));
    });
    await keyboard.press("Escape");
  },
  async replace(old, replacement) {
    await select(old);
    await keyboard.insertText(replacement);
  },
  complete: (after, typed, label) => suggest(after, typed, label, click),
  async rename(at, name) {
    const input = page.locator("input.rename-input");
    await retry(async () => {
      await select(at);
      await keyboard.press("ArrowLeft");
      await keyboard.press("F2");
      await input.fill(name, briefly);
      await input.press("Enter", briefly);
    });
    await editor.locator(".view-line", { hasText: name }).first().waitFor();
  },
  fix: (at, title) =>
    retry(async () => {
      await keyboard.press("Escape");
      await select(at);
      await keyboard.press("ArrowLeft");
      await keyboard.press("Control+.");
      const action = row(".action-widget", title);
      await see(action);
      // The menu ignores the mouse until it has moved.
      await action.hover({ ...briefly, force: true });
      await click(action);
    }),
  holds: (file, text) =>
    retry(async () => {
      await command("File: Save All Files");
      const saved = fs.readFileSync(file, "utf8");
      assert.ok(saved.includes(text), `the file holds:\n${saved}`);
    }),

  restricted: () => page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor(),
  extension() {},
  busy() {},
  async idle() {
    // What the last step set off goes through the extension host, and must come back to a window that is still busy.
    await sleep(2000);
    await page.evaluate(() => (globalThis.busy = false));
  },
  show,
  command,
  suggest: (after, typed, label) => suggest(after, typed, label, see),
  write: (file, text) => fs.writeFileSync(file, text),
  notification: (text) =>
    inNotification(page.locator(".notification-list-item-message:visible", { hasText: text }).first(), see),
  press: (button) => inNotification(page.getByRole("button", { name: button }), click),
  async lens(title, reference) {
    await retry(async () => {
      // VS Code drops a pending request for lenses when the editor loses the focus, and asks again when it returns.
      await page.locator(".tab.active .label-name").click(briefly);
      await editor.locator(".codelens-decoration a", { hasText: title }).click(briefly);
    });
    await row(".reference-zone-widget", reference).waitFor();
  },
  async log(text) {
    const output = page.locator(".output-view");
    await output.waitFor();
    // Only the lines in sight are on the page.
    await page.locator(".part.panel .viewpane-filter input:visible").fill(text);
    await output.locator(".view-line", { hasText: text }).first().waitFor();
  },
  setting: (name, value) =>
    retry(() => assert.equal(JSON.stringify(JSON.parse(fs.readFileSync(userSettings, "utf8"))[name]), value)),
  async screenshot() {
    await page.locator(".suggest-widget .details-label", { hasText: /\S/ }).nth(1).waitFor();
    await page.screenshot({ path: process.env.TFLS_TEST_SCREENSHOT });
  },
};

let failed = false;
try {
  for (const [verb, ...args] of script) {
    console.log(verb, ...args);
    await steps[verb](...args);
  }
} catch (error) {
  failed = true;
  const picture = path.join(tmpdir(), `tfls-vscode-${process.pid}.png`);
  await page.screenshot({ path: picture });
  console.error(`${logs()}\n${error.message}\nThe window looked like ${picture}`);
}
await browser.close();
process.exit(failed ? 1 : 0);
