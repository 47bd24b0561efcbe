// Package monorepo generates valid Terraform of any size. The same arguments give the same files.
package monorepo

import (
	"cmp"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed parts.txtar
var partsArchive []byte

// kinds are the parts that fill a module.
var kinds = []string{"bucket", "firewall", "subnets", "worker", "queue"}

// TeamSize is the number of modules that each team adds: three roots that call four
// services, each with two children and a grandchild, and one module that any other may call.
const TeamSize = 20

// Folders that every monorepo has.
const (
	Service    = "teams/t0/service0"
	MostShared = "shared/s0" // every root and service calls it
)

type generator struct {
	top    string
	lines  int // in each module
	random *rand.Rand
	parts  map[string][]txtar.File
	inputs map[string][]string // the optional arguments of each module written so far

	fileLines int               // if set, the length at which main.tf goes on in another file
	sources   map[string]string // the registry addresses of installed modules, by folder

	owed int // lines that the modules so far fall short by
	err  error
}

func newGenerator(top string, lines int, seed uint64) *generator {
	g := &generator{
		top:    top,
		lines:  lines,
		random: rand.New(rand.NewPCG(seed, 0)),
		parts:  map[string][]txtar.File{},
		inputs: map[string][]string{},
	}
	for _, file := range txtar.Parse(partsArchive).Files {
		kind, name := path.Split(file.Name)
		g.parts[path.Clean(kind)] = append(g.parts[path.Clean(kind)], txtar.File{Name: name, Data: file.Data})
	}
	return g
}

// Write fills a folder with teams × TeamSize modules of the given mean length.
func Write(top string, teams, lines int, seed uint64) error {
	g := newGenerator(top, lines, seed)
	shared := func(among int) string { return fmt.Sprint("shared/s", g.random.IntN(among)) }
	for n := range teams {
		if dir := fmt.Sprint("shared/s", n); n > teams/2 {
			g.module(dir, "", shared(teams/2))
		} else {
			g.module(dir, "")
		}
	}
	for n := range teams {
		team, called := fmt.Sprint("teams/t", n), []string{MostShared}
		for s := range 4 {
			service := fmt.Sprint(team, "/service", s)
			storage, compute := service+"/modules/storage", service+"/modules/compute"
			g.module(compute+"/modules/scaling", "")
			g.module(compute, "", compute+"/modules/scaling")
			g.module(storage, "", shared(teams))
			g.module(service, "", MostShared, storage, compute)
			called = append(called, service)
		}
		for _, stage := range []string{"dev", "test", "prod"} {
			g.module(team+"/envs/"+stage, stage, called...)
		}
	}
	return g.err
}

// WriteModule fills a folder with one module.
func WriteModule(top string, lines int, seed uint64) error {
	g := newGenerator(top, lines, seed)
	g.module(".", "")
	return g.err
}

// module writes a module, after all those that it calls. With a stage it is a root.
func (g *generator) module(dir, stage string, callees ...string) {
	files := map[string][]byte{}
	mainLines, hasCalls := 0, false
	add := func(file, text string) {
		if file == "main.tf" && g.fileLines > 0 {
			// A call is added line by line, so the calls stay in one file.
			if part := mainLines / g.fileLines; part > 0 && hasCalls {
				file = fmt.Sprintf("part%d.tf", part)
			}
			mainLines += strings.Count(text, "\n")
		}
		files[file] = append(files[file], text...)
		g.owed -= strings.Count(text, "\n")
	}
	addPart := func(kind, name string) {
		for _, file := range g.parts[kind] {
			if text := strings.ReplaceAll(string(file.Data), "THIS", name); file.Name == "inputs" {
				g.inputs[dir] = append(g.inputs[dir], text)
			} else {
				add(file.Name, text)
			}
		}
	}
	g.owed += g.lines
	addPart("base", "")
	name, environment := `"${var.name}-%s"`, "var.environment"
	if stage != "" {
		addPart("root", stage)
		name, environment = `"`+strings.Split(dir+"/all", "/")[1]+`-%s"`, `"`+stage+`"`
	}
	for _, callee := range callees {
		label := path.Base(callee)
		source := strings.Repeat("../", strings.Count(dir, "/")+1) + callee
		if below, isBelow := strings.CutPrefix(callee, dir+"/"); isBelow {
			source = cmp.Or(g.sources[callee], "./"+below)
		}
		add(
			"main.tf",
			fmt.Sprintf(
				"module %q {\n  source = %q\n\n  name        = "+name+"\n  environment = %s\n  network     = var.network\n  tags        = local.tags\n\n",
				label,
				source,
				label,
				environment,
			),
		)
		for _, input := range g.inputs[callee] {
			if g.random.IntN(2) == 0 {
				add("main.tf", input)
			}
		}
		add("main.tf", "}\n\n")
		add("outputs.tf", fmt.Sprintf("output \"%s_region\" {\n  value = module.%[1]s.tags[\"Region\"]\n}\n\n", label))
	}
	hasCalls = true
	for n := 0; g.owed > 0; n++ {
		kind := kinds[g.random.IntN(len(kinds))]
		addPart(kind, fmt.Sprint(kind, n))
	}
	for name, text := range files {
		if g.err == nil {
			g.err = writeFile(filepath.Join(g.top, dir, name), text)
		}
	}
}

func writeFile(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}
