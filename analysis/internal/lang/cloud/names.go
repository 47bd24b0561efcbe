// Package cloud holds what a cloud's API asks of a configuration and no provider's schema tells:
// the shapes of documents inside strings, lists of names, and rules on whole resources.
package cloud

import (
	"embed"
	"slices"
	"sort"
	"strings"
	"sync"

	"tfls/analysis/internal/lazy"
)

// The files are written by internal/gennames.
//
//go:embed names/*.txt
var nameFiles embed.FS

// actionLines is searched in place, so that a check reads only the pages that hold its actions.
//
//go:embed names/actions.txt
var actionLines string

// readLines returns the sorted lines of a built-in file. A test reads each, so a failure is a broken build.
func readLines(name string) []string {
	text, err := nameFiles.ReadFile("names/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

// actionsFrom returns the lines from the first that is not less than a text.
func actionsFrom(text string) string {
	fromLineAt := func(at int) string { return actionLines[strings.LastIndexByte(actionLines[:at], '\n')+1:] }
	return fromLineAt(sort.Search(len(actionLines), func(at int) bool { return fromLineAt(at) >= text }))
}

// Names lists what a string may be.
type Names struct {
	Noun string
	// All returns the names, sorted. Do not change the slice.
	All func() []string
	// Closed means that there are no others. Any other list grows, so only a slip of a name in it is a fault.
	Closed bool
	// MatchCase means that a name in other letter case is refused.
	MatchCase bool
}

func builtIn(noun, file string) *Names {
	return &Names{Noun: noun, All: sync.OnceValue(func() []string { return readLines(file) })}
}

// sizes is builtIn for the sizes of machines, which a cloud takes only in their own letter case.
func sizes(noun, file string) *Names {
	names := builtIn(noun, file)
	names.MatchCase = true
	return names
}

func listed(names ...string) func() []string {
	slices.Sort(names)
	return func() []string { return names }
}

// Actions are those of IAM, each as service:Action.
var Actions = builtIn("IAM action", "actions")

var (
	instanceTypes   = sizes("instance type", "instance-types")
	cacheNodeTypes  = sizes("cache node type", "cache-node-types")
	databaseClasses = sizes("database class", "database-classes")
)

var (
	actionKey = lazy.Regexp(`(?i)actions?$|permissions$`)
	sizeKey   = lazy.Regexp(`(?i)(instance|node|server)_?(type|class|size)(e?s)?(_|$)`)
)

// NamesByKey returns the list that a string of unknown use is meant to be from, to judge by its key and its form, or nil.
func NamesByKey(key, text string) *Names {
	const longestAction, longestSize = 200, 40
	dots := strings.Count(text, ".")
	switch {
	case len(text) > longestAction || strings.ContainsAny(text, " /"):
	case dots == 0 && strings.Count(text, ":") == 1 && actionKey().MatchString(key):
		return Actions
	case dots == 0 || len(text) > longestSize || !strings.ContainsAny(text, "123456789") || !sizeKey().MatchString(key):
	case dots == 1:
		return instanceTypes
	case strings.HasPrefix(text, "db."):
		return databaseClasses
	case strings.HasPrefix(text, "cache."):
		return cacheNodeTypes
	}
	return nil
}

// Services returns the prefixes of the actions, sorted.
var Services = sync.OnceValue(func() (services []string) {
	for rest := actionLines; rest != ""; {
		service, _, _ := strings.Cut(rest, ":")
		services = append(services, service)
		rest = actionsFrom(service + ";") // the character after the colon
	}
	slices.Sort(services)
	return services
})

// Has reports whether a name is in the list.
func (n *Names) Has(name string) bool {
	if n == Actions {
		if line, _, _ := strings.Cut(actionsFrom(name), "\n"); line == name && name != "" {
			return true
		}
	}
	candidates := n.Beside(name)
	if _, found := slices.BinarySearch(candidates, name); found || n.MatchCase {
		return found
	}
	return slices.ContainsFunc(candidates, func(known string) bool { return strings.EqualFold(known, name) })
}

// Beside returns the actions of the service that a text starts with. In any other case it returns all names.
func (n *Names) Beside(text string) []string {
	if service, _, found := strings.Cut(strings.ToLower(text), ":"); found && n == Actions {
		from, after := actionsFrom(service+":"), actionsFrom(service+";")
		if len(from) > len(after) {
			return strings.Fields(from[:len(from)-len(after)])
		}
	}
	return n.All()
}
