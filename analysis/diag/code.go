package diag

import (
	"maps"
	"slices"
)

// Code is one kind of diagnostic. Its name never changes once released.
type Code struct {
	Name        string
	Severity    Severity // the default
	Title       string   // one line
	Explanation string   // a few plain sentences
	// Example causes the diagnostic. It is the text of main.tf, or a txtar archive
	// of several files. Codes that depend on the machine have none.
	Example string
}

var codes = map[string]*Code{}

func declare(code Code) *Code {
	if codes[code.Name] != nil {
		panic("diagnostic code declared twice: " + code.Name)
	}
	codes[code.Name] = &code
	return &code
}

// Lookup returns the code with the name, or nil.
func Lookup(name string) *Code { return codes[name] }

// Codes returns every code, ordered by name.
func Codes() []*Code {
	all := make([]*Code, 0, len(codes))
	for _, name := range slices.Sorted(maps.Keys(codes)) {
		all = append(all, codes[name])
	}
	return all
}

// CodeAdvice is a sentence for someone who wrote a name that is no code.
func CodeAdvice(name string) string {
	if near := Nearest(name, slices.Collect(maps.Keys(codes))); near != "" {
		return `Did you mean "` + near + `"?`
	}
	return "Run `tfls explain` to list the codes."
}
