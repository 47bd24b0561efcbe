package monorepo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// LargeRoot is the root that WriteInitialised adds.
const LargeRoot = "live"

// WriteInitialised fills a folder with 200 modules of 500 lines, and a root of 20,000 lines in files of about fileLines.
// The root calls ten of those modules and 100 installed ones, which are two copies each of 50 modules of 2,000 lines.
func WriteInitialised(top string, fileLines int, seed uint64) error {
	const teams, distinct, copies = 10, 50, 2
	if err := Write(top, teams, 500, seed); err != nil {
		return err
	}
	type entry struct{ Key, Source, Version, Dir string }
	var manifest struct{ Modules []entry }
	root := newGenerator(top, 20_000, seed)
	root.fileLines, root.sources = fileLines, map[string]string{}
	var called []string
	for n := range distinct * copies {
		key, source := fmt.Sprint("installed", n), fmt.Sprintf("example/part%d/aws", n%distinct)
		installedAt := ".terraform/modules/" + key
		dir := path.Join(LargeRoot, installedAt)
		g := newGenerator(top, 2000, seed+uint64(n%distinct))
		g.module(dir, "")
		if g.err != nil {
			return g.err
		}
		root.sources[dir], root.inputs[dir] = source, g.inputs[dir][:min(len(g.inputs[dir]), 20)]
		manifest.Modules = append(manifest.Modules, entry{key, "registry.terraform.io/" + source, "1.0.0", installedAt})
		called = append(called, dir)
	}
	for n := range teams {
		called = append(called, fmt.Sprint("shared/s", n))
	}
	root.module(LargeRoot, "prod", called...)
	text, err := json.Marshal(manifest)
	if err != nil || root.err != nil {
		return fmt.Errorf("cannot write the root: %w", cmp.Or(err, root.err))
	}
	return writeFile(filepath.Join(top, LargeRoot, ".terraform/modules/modules.json"), text)
}

// GeneratedFile is the file that WriteGenerated writes.
const GeneratedFile = "cdk.tf.json"

// WriteGenerated writes a module of about the given size in one JSON file, laid out as CDK for Terraform does it.
func WriteGenerated(top string, bytes int) error {
	const queue = `      "q%[1]d": {
        "//": {
          "metadata": {
            "path": "stack/q%[1]d",
            "uniqueId": "q%[1]d"
          }
        },
        "delay_seconds": %[2]d,
        "name": "${var.name}-%[1]d",
        "redrive_policy": "${jsonencode({deadLetterTargetArn = aws_sqs_queue.dead.arn})}",
        "tags": {
          "Index": "%[1]d",
          "Team": "platform"
        }
      },
`
	var text strings.Builder
	text.WriteString("{\n  \"locals\": {\n    \"probe\": \"${var.name}\"\n  },\n  \"variable\": {\"name\": {\"type\": \"string\"}},\n")
	text.WriteString("  \"resource\": {\n    \"aws_sqs_queue\": {\n")
	for n := 0; text.Len() < bytes; n++ {
		fmt.Fprintf(&text, queue, n, n%900)
	}
	text.WriteString("      \"dead\": {}\n    }\n  }\n}\n")
	return writeFile(filepath.Join(top, GeneratedFile), []byte(text.String()))
}
