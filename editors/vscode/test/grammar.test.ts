import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const grammars: { language: string; scopeName: string; path: string }[] = JSON.parse(
  readFileSync("package.json", "utf8"),
).contributes.grammars;

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: async (scope) => {
    const path = grammars.find(({ scopeName }) => scopeName === scope)?.path;
    return path ? parseRawGrammar(readFileSync(path, "utf8"), path) : null;
  },
});

/** Returns the innermost scope of the character after ‸. */
async function scopeAt(language: string, text: string): Promise<string | undefined> {
  const grammar = await registry.loadGrammar(grammars.find((entry) => entry.language === language)?.scopeName ?? "");
  assert.ok(grammar);
  let state = INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line.replace("‸", ""), state);
    if (line.includes("‸")) {
      return tokens.find(({ endIndex }) => endIndex > line.indexOf("‸"))?.scopes.at(-1);
    }
    state = ruleStack;
  }
  return undefined;
}

const cases: Record<string, [text: string, scope: string][]> = {
  terraform: [
    ['‸resource "a" "b" {', "storage.type"],
    ['resource "a" "‸b" {', "entity.name.type"],
    ['resource "a" "b" {\n  ‸lifecycle {', "storage.type"],
    ["‸größe-1 = 1", "variable.other.property"],
    ["a = ‸b == 1", "variable.other.readwrite"],
    ["a = ‸1.5e3", "constant.numeric"],
    ["a = x.‸true", "variable.other.member"],
    ["a = ‸format", "variable.other.readwrite"],
    ["a = [‸for x in y : x]", "keyword.control"],
    ["a = ‸provider::aws::arn_parse(x)", "support.function"],
    ["type = ‸list(string)", "support.type"],
    ['a = "x ‸# y"', "string.quoted"],
    ['a = "\\"‸x"', "string.quoted"],
    ['a = "${‸var.x}"', "variable.language"],
    ['a = "$${‸var.x}"', "string.quoted"],
    ['a = "${f({ a = "}" })}‸x"', "string.quoted"],
    ['a = "unclosed\n‸b = 1', "variable.other.property"],
    ['a = <<-EOT\n  ‸"# x\n  EOT', "string.unquoted"],
    ["a = <<EOT\n%{ ‸if x }\nEOT", "keyword.control"],
    ['a = <<-EOT\n  "\n  EOT\n‸b = 1', "variable.other.property"],
    ["/* a\n‸b = 1 */", "comment.block"],
  ],
  "terraform-template": [
    ['‸# "text"', "text.tfls.template"],
    ["# ${‸upper(x)}", "support.function"],
  ],
  "terraform-jinja": [
    ["{% ‸endfor %}", "keyword.control"],
    ['a = "{{ x | ‸tojson }}"', "support.function"],
    ['a = "{{ x["}}"] }}‸y"', "string.quoted"],
    ["{# a\n‸b #}", "comment.block"],
    ["{% if x %}\n‸locals {", "storage.type"],
  ],
};

for (const [language, rows] of Object.entries(cases)) {
  for (const [text, scope] of rows) {
    test(`${language}: ${JSON.stringify(text)}`, async () => {
      assert.equal((await scopeAt(language, text))?.slice(0, scope.length), scope);
    });
  }
}
