import assert from "node:assert/strict";
import { homedir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { chooseProgram, probe } from "../src/program";
import { summarize } from "../src/schemas";
import { settingsForServer } from "../src/settings";

test("the setting names the server, and PATH is the last resort", () => {
  assert.equal(chooseProgram(" /bin/tfls ", "nowhere"), "/bin/tfls");
  assert.equal(chooseProgram("~/bin/tfls", "nowhere"), path.join(homedir(), "bin", "tfls"));
  assert.equal(chooseProgram("", "nowhere"), "tfls");
});

test("a program that cannot serve is explained", async () => {
  await assert.rejects(probe(path.resolve("absent")), /Cannot find/);
  await assert.rejects(probe(path.resolve("package.json")), /not an executable/);
  await assert.rejects(probe(process.execPath), /terraform-ls-rs/);
});

test("the server never syncs in Restricted Mode", () => {
  const set = { strict: true, syncSchemas: "always" };
  const sent = (trusted: boolean) => JSON.stringify(settingsForServer(new Map(Object.entries(set)), trusted));
  assert.equal(sent(true), JSON.stringify(set));
  assert.equal(sent(false), JSON.stringify({ strict: true, syncSchemas: "never" }));
});

test("the status names first the providers that need a sync", () => {
  const aws = { name: "aws", version: "6.46.0", exact: true, reason: "" };
  const hcloud = { name: "hcloud", version: "", exact: false, reason: "" };
  assert.equal(summarize([]), "$(check) tfls");
  assert.equal(summarize([aws]), "$(check) tfls: aws 6.46.0");
  assert.equal(summarize([aws, aws, hcloud]), "$(warning) tfls: hcloud, aws 6.46.0 +1");
});
