package lang

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/types"
	"tfls/schema"
)

// Source is the place in a provider's schema that a body or an object type comes from.
type Source struct {
	Choice *schema.Choice
	Kind   schema.Kind
	Type   string
	// Path leads from the top of the type to here. Equal blocks share one body, which has the first of their paths.
	Path []string
	// Note is a sentence that warns of a schema of another major version, or "".
	Note string
}

// SourceOf returns the source of a provider as a whole, whose members are its types.
func SourceOf(choice schema.Choice) *Source {
	source := &Source{Choice: &choice}
	if choice.Standing == schema.Far {
		source.Note = fmt.Sprintf("This is based on %s, which is far from the module's release.", source.Release())
	}
	return source
}

// SourceOfType returns the source of an object type that a schema declares, or nil.
func SourceOfType(t *types.Type) *Source {
	if t == nil || t.Label() == nil {
		return nil
	}
	source, _ := t.Label().Source.(*Source)
	return source
}

// Member returns the source of an argument, attribute or nested block. That of a nil source is nil.
func (s *Source) Member(name string) *Source {
	if s == nil {
		return nil
	}
	member := *s
	member.Path = append(slices.Clip(s.Path), name)
	return &member
}

// OfType returns the source of one type of the same provider.
func (s *Source) OfType(kind schema.Kind, name string) *Source {
	return &Source{Choice: s.Choice, Kind: kind, Type: name, Note: s.Note}
}

// Standing is that of the module's release. What no provider defines is known.
func (s *Source) Standing() schema.Standing {
	if s == nil {
		return schema.Known
	}
	return s.Choice.Standing
}

// Marks returns the marks that values read through this schema carry.
func (s *Source) Marks() types.Marks {
	switch s.Standing() {
	case schema.Beyond, schema.Superset:
		return types.Inexact
	case schema.Far:
		return types.Inexact | types.Outdated
	}
	return 0
}

// ListsKeys reports whether an object of the module's release is unlikely to have keys that this schema lacks.
func (s *Source) ListsKeys() bool {
	return s.Standing() != schema.Far && s.Standing() != schema.Superset
}

// Provider names the provider, as in "hashicorp/aws".
func (s *Source) Provider() string {
	address := s.Choice.Provider.Address
	return address.Namespace + "/" + address.Name
}

// Release names the provider with any version, as in "hashicorp/aws 6.46.0".
func (s *Source) Release() string {
	if version := s.Choice.Provider.Version; version != "" {
		return s.Provider() + " " + version
	}
	return s.Provider()
}

// History says which built-in releases have this place.
func (s *Source) History() schema.History {
	return s.Choice.Provider.History(s.Kind, s.Type, s.Path...)
}

// Changes is a sentence on when this place was added and removed. It is "" if all known releases have it, or none.
func (s *Source) Changes() string {
	h := s.History()
	added := fmt.Sprintf("added to %s in a later release than %s (%s has it)", s.Provider(), h.Before, h.First)
	switch {
	case h.Before != "" && h.After != "":
		return fmt.Sprintf("It was %s, and removed in a later release than %s (%s lacks it).", added, h.Last, h.After)
	case h.Before != "":
		return "It was " + added + "."
	case h.After != "":
		return fmt.Sprintf("It was removed from %s in a later release than %s (%s lacks it).", s.Provider(), h.Last, h.After)
	}
	return ""
}

// Replacement returns the name that the provider recommends in place of this one, or "".
func (s *Source) Replacement() string {
	return s.Choice.Provider.Replacement(s.Kind, s.Type, s.Path...)
}

// Advice says what to do about a deprecated or removed place: in the provider's words if they are at hand. It may be "".
func (s *Source) Advice() string {
	if s == nil {
		return ""
	}
	if message := s.Choice.Provider.DeprecationMessage(s.Kind, s.Type, s.Path...); message != "" {
		return "The provider says: " + strings.Join(strings.Fields(message), " ")
	}
	if replacement := s.Replacement(); replacement != "" {
		return fmt.Sprintf("Use %s instead.", replacement)
	}
	return ""
}
