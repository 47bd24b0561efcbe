package pulumi

import (
	"slices"
	"strings"
	"testing"

	"tfls/analysis/syntax"
)

const disk = "  disk:\n    type: harbor:storage:Disk\n"

func TestCompletionInsertsSoundText(t *testing.T) {
	for _, test := range []struct{ text, pick, line string }{
		{"‸\n", "resources", "resources: "},
		{"resources:\n  web:\n    ‸\n", "type", "type: "},
		{"resources:\n  web:\n    type: ‸\n", "harbor:", "type: harbor:"},
		{"resources:\n  web:\n    type: harbor:‸\n", "harbor:storage:Disk", "type: harbor:storage:Disk"},
		{"resources:\n  web:\n    type: harbor:Se‸rv\n", "harbor:Service", "type: harbor:Service"},
		{"resources:\n  web:\n    type: pulumi:‸\n", "pulumi:providers:harbor", "type: pulumi:providers:harbor"},
		{service + "      rep‸\n      public: true\n", "replicas", "replicas: "},
		{service + "      rep‸: 1\n", "replicas", "replicas: 1"},
		{service + "      ports:\n        - ‸\n", "port", "- port: "},
		{service + "      ports: [{‸}]\n", "port", "ports: [{port}]"},
		{service + "      ports: [{port: 1, ‸\n", "label", "ports: [{port: 1, label"},
		{service + "      ports: [{port: \"${disk.‸\n" + disk, "gigabytes", `ports: [{port: "${disk.gigabytes}`},
		{service + "      probe:\n        kind: tcp\n        ‸\n", "port", "port: "},
		{service + "      tier: ‸\n", "Paid", "tier: Paid"},
		{service + "      tier: \"F‸\n", "Free", `tier: "Free`},
		{service + "      tiers:\n        - ‸\n", "Free", "- Free"},
		{service + "      public: ‸", "true", "public: true"},
		{service + "      size:\n        fn::‸\n", "fn::toJSON", "fn::toJSON: "},
		{service + "      replicas: ‸\n" + disk, "${disk.gigabytes}", "replicas: ${disk.gigabytes}"},
		{service + "      replicas: ${‸\n" + disk, "disk.gigabytes", "replicas: ${disk.gigabytes}"},
		{service + "      replicas: ${‸\n" + disk, "disk", "replicas: ${disk"},
		{service + "      replicas: ${disk.‸}\n" + disk, "gigabytes", "replicas: ${disk.gigabytes}"},
		{service + "    options:\n      dependsOn: [‸]\n" + disk, "${disk}", `dependsOn: ["${disk}"]`},
		{service + "    options:\n      ‸\n", "protect", "protect: "},
		{service + "outputs:\n  a: \"é ${web.ports[0].‸\n", "label", `a: "é ${web.ports[0].label}`},
		{service + "outputs:\n  a: >\n    one\n    ${web.u‸} two\n", "url", "${web.url} two"},
		{"variables:\n  a:\n    fn::harbor:‸\n", "harbor:run", "fn::harbor:run:"},
		{"variables:\n  a:\n    fn::harbor:run:\n      ‸\n", "command", "command: "},
		{"variables:\n  a:\n    fn::invoke:\n      function: harbor:run\n      return: ‸\n", "stdout", "return: stdout"},
		{"config:\n  a:\n    type: ‸\n", "integer", "type: integer"},
		{"outputs:\n  broken: [1,\n  a: ${pulumi.‸}\n", "stack", "a: ${pulumi.stack}"},
	} {
		program, at := atCursor(t, test.text)
		completion := program.Complete("Pulumi.yaml", at)
		i := slices.IndexFunc(completion.Candidates, func(c Candidate) bool { return c.Label == test.pick })
		if i < 0 {
			t.Errorf("%q: no %q in %+v", test.text, test.pick, completion.Candidates)
			continue
		}
		edit := syntax.Edit{Location: syntax.Location{Span: completion.Replace}, Text: completion.Candidates[i].Insert}
		if got := apply("", program.program.Text, []syntax.Edit{edit}); !strings.Contains("\n"+strings.ReplaceAll(got, "  ", "")+"\n", "\n"+test.line+"\n") {
			t.Errorf("%q became\n%s", test.text, got)
		}
	}
}

func TestCompletionRanksByType(t *testing.T) {
	program, at := atCursor(t, service+"  disk:\n    type: harbor:storage:Disk\n    properties:\n      gigabytes: ${web.‸}\n")
	want := map[string]Fit{"revision": Fits, "ports": MayFit, "filter": MayFit, "url": Misfit, "id": Misfit, "urn": Misfit, "ready": Misfit}
	candidates := program.Complete("Pulumi.yaml", at).Candidates
	for _, candidate := range candidates {
		if fit, ok := want[candidate.Label]; !ok || fit != candidate.Fit {
			t.Errorf("%s has fit %d", candidate.Label, candidate.Fit)
		}
	}
	if len(candidates) != len(want) {
		t.Errorf("got %+v", candidates)
	}
}

func TestCompletionIsSilentInText(t *testing.T) {
	for _, text := range []string{"# ‸\n", "description: ‸\n", "outputs:\n  a: some ‸\n", "outputs:\n  a: |\n    one\n    ‸\n", "outputs:\n  a: $${‸}\n", "variables:\n  ‸\n"} {
		if program, at := atCursor(t, text); len(program.Complete("Pulumi.yaml", at).Candidates) > 0 {
			t.Errorf("%q has candidates", text)
		}
	}
}

func TestHover(t *testing.T) {
	for text, want := range map[string]string{
		"variables:\n  po‸rt: 80\n":                             "variable port: number = 80|",
		"variables:\n  k‸ey:\n    fn::secret: hunter2\n":        "variable key: string (secret)|",
		"config:\n  ‸n: {type: integer, description: Count.}\n": "config key n: integer|Count.",
		service + "outputs:\n  a: ${web.u‸rl}\n":                "web.url: string|Where it is served.",
		service + "      ti‸er: Free\n":                         "tier: harbor:Tier\n  - Free\n  - Paid|",
		service + "      po‸rts: []\n":                          "ports: List<harbor:Port>\n  label?: string\n  port: integer|",
		"resources:\n  a:\n    type: harbor:‸Service\n":         "resource type harbor:Service|Runs containers.",
		"outputs:\n  a:\n    fn::sh‸a1: x\n":                    "fn::sha1: string → string|Hashes a string with SHA-1.",
	} {
		program, at := atCursor(t, text)
		if hover, _ := program.Hover("Pulumi.yaml", at); hover.Signature+"|"+hover.Doc != want {
			t.Errorf("%q: %+v", text, hover)
		}
	}
}

func TestDefinitionOfAProperty(t *testing.T) {
	program, at := atCursor(t, "variables:\n  db:\n    host: a\n  alias: ${db}\noutputs:\n  a: x ${alias.ho‸st}\n")
	if _, places := program.Definition("Pulumi.yaml", at); len(places) != 1 || places[0].Span.Start != strings.Index(program.program.Text, "host") {
		t.Errorf("got %v", places)
	}
}

func TestRename(t *testing.T) {
	for before, after := range map[string]string{
		"variables:\n  o‸ld: 1\noutputs:\n  old: |\n    old $${old} ${old} ${[\"old\"]}\n": "variables:\n  new: 1\noutputs:\n  old: |\n    old $${old} ${new} ${[\"new\"]}\n",
		"resources:\n  old: # kept\n    type: a:B\noutputs:\n  a: ${o‸ld.id}\n":            "resources:\n  new: # kept\n    name: old\n    type: a:B\noutputs:\n  a: ${new.id}\n",
		"resources:\n  '1‸2':\n    type: a:B\n":                                            "resources:\n  'new':\n    name: \"12\"\n    type: a:B\n",
		"resources:\n  o‸ld: {type: a:B}\n":                                                "resources:\n  new: {\"name\": \"old\", type: a:B}\n",
		"resources:\n  o‸ld:\n    type: a:B\n    name: live\n":                             "resources:\n  new:\n    type: a:B\n    name: live\n",
	} {
		program, at := atCursor(t, before)
		edits, err := program.Rename("Pulumi.yaml", at, "new")
		if got := apply("Pulumi.yaml", program.program.Text, edits); err != nil || got != header+after {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func TestRenameReachesStackFiles(t *testing.T) {
	files := map[string]string{
		"Pulumi.yaml":     header + "config:\n  size: 1\n",
		"Main.yaml":       "outputs:\n  a: ${size} ${app:size}\n",
		"Pulumi.dev.yaml": "config:\n  app:size: 2\n  other:size: 3\n",
	}
	edits, err := Check(load(files), testSchemas(t)).Rename("Pulumi.dev.yaml", strings.Index(files["Pulumi.dev.yaml"], "size"), "n")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if got, want := apply(name, text, edits), strings.ReplaceAll(strings.ReplaceAll(text, "size", "n"), "other:n", "other:size"); got != want {
			t.Errorf("%s became %q", name, got)
		}
	}
}

func TestRenameRefuses(t *testing.T) {
	const two = "variables:\n  a‸: 1\n  b: 2\n"
	for _, test := range []struct{ text, name, why string }{
		{two, "b", "already"},
		{two, "pulumi", "cannot be a name"},
		{two, "true", "cannot be a name"},
		{two, "a.b", "cannot be a name"},
		{two + "  c: [${a}]\n", "d", "syntax error"},
		{"config:\n  aws:re‸gion: x\n", "d", "another namespace"},
		{"outputs:\n  a: ${pul‸umi.cwd}\n", "d", "only a"},
	} {
		program, at := atCursor(t, test.text)
		if _, err := program.Rename("Pulumi.yaml", at, test.name); err == nil || !strings.Contains(err.Error(), test.why) {
			t.Errorf("%q to %q: %v", test.text, test.name, err)
		}
	}
}

// FuzzProgram holds that no text panics the checker or a query, or yields a range outside it.
func FuzzProgram(f *testing.F) {
	f.Add(service+"      ports: [{port: '1'}]\n      env:\n        A: ${web.revision}\n"+disk, 90)
	f.Add("config:\n  a: {type: array, items: {type: string}, default: [1]}\nvariables:\n  b:\n    fn::select: [0, \"${a}\"]\n", 100)
	f.Add("variables:\n  a:\n    fn::invoke: {function: harbor:run, return: stdout}\noutputs:\n  b: >\n    ${a[\"x\"][0]} $$\n", 95)
	f.Add("packages:\n  harbor: {version: 1.0.0}\nresources:\n  a: &a {type: pulumi:Stash, get: {id: 1}}\n  b: {<<: *a}\n", 60)
	f.Add("config:\n  a: {type: array, items: {type: strinR},{", 107)
	schemas := testSchemas(f)
	f.Fuzz(func(t *testing.T, text string, at int) {
		text = header + text
		project := load(map[string]string{"Pulumi.yaml": text, "Pulumi.dev.yaml": text})
		if project == nil {
			return
		}
		at = min(max(at, 0), len(text))
		program := Check(project, schemas)
		spans := []syntax.Span{program.Complete("Pulumi.yaml", at).Replace}
		edits, _ := program.Rename("Pulumi.yaml", at, "renamed")
		hover, _ := program.Hover("Pulumi.yaml", at)
		for _, d := range program.Diagnostics {
			spans = append(spans, d.Span)
			for _, fix := range d.Fixes {
				edits = append(edits, fix.Edits...)
			}
		}
		for _, edit := range edits {
			spans = append(spans, edit.Span)
		}
		for _, symbol := range program.Symbols("Pulumi.yaml") {
			spans = append(spans, symbol.Span)
		}
		for _, span := range append(spans, hover.Span) {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("the span %v is not within %d bytes", span, len(text))
			}
		}
	})
}
