package check

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// statement is a moved or import block whose addresses are constant.
type statement struct {
	from, to string
	at       syntax.Location
}

const withoutKey = " (with no key)"

// conflicts reports the moved and import blocks that contradict each other.
func conflicts(m *module.Module) (faults []diag.Diagnostic) {
	byFrom, byTo, imports := map[string]statement{}, map[string]statement{}, map[string]statement{}
	clash := func(s, earlier statement, format string, args ...any) {
		d := diag.InvalidArgument.At(s.at.Path, s.at.Span, format, args...)
		d.Related = []diag.Related{{Location: earlier.at, Message: "the other block"}}
		faults = append(faults, d)
	}
	for _, decl := range m.Decls {
		if decl.Kind != module.Moved && decl.Kind != module.Import {
			continue
		}
		s := statement{from: constantTarget(decl.Body.Attribute("from")), to: constantTarget(decl.Body.Attribute("to"))}
		if s.to == "" || s.from == s.to || s.from == "" && decl.Kind == module.Moved {
			continue
		}
		s.at = syntax.Location{Path: decl.File.Path, Span: decl.Body.Attribute("to").Value.Range()}
		if decl.Kind == module.Import {
			if earlier, repeated := imports[s.to]; repeated && decl.Body.Attribute("for_each") == nil {
				clash(s, earlier, "%s is imported twice", s.to)
			}
			imports[s.to] = s
			continue
		}
		// Beside an instance, an address with no key means the instance that has none, and not the whole resource or call.
		if fromKeyed, toKeyed := strings.HasSuffix(s.from, "]"), strings.HasSuffix(s.to, "]"); fromKeyed && !toKeyed {
			s.to += withoutKey
		} else if toKeyed && !fromKeyed {
			s.from += withoutKey
		}
		sameFrom, sameTo := byFrom[s.from], byTo[s.to]
		switch {
		case sameFrom.to != "" && sameFrom.to != s.to:
			clash(s, sameFrom, "%s is moved to both %s and %s", s.from, sameFrom.to, s.to)
		case sameTo.from != "" && sameTo.from != s.from:
			clash(s, sameTo, "both %s and %s are moved to %s", sameTo.from, s.from, s.to)
		case leadsBack(byFrom, s):
			clash(s, byFrom[s.to], "the moves from %s lead back to it", s.from)
		default:
			byFrom[s.from], byTo[s.to] = s, s
		}
	}
	return faults
}

// leadsBack ends, because no move that closes a loop is ever recorded.
func leadsBack(byFrom map[string]statement, s statement) bool {
	at := s.to
	for at != "" && at != s.from {
		at = byFrom[at].to
	}
	return at != ""
}

// constantTarget formats an address in one way, or returns "" if it is not constant.
func constantTarget(attribute *syntax.Attribute) string {
	if attribute == nil {
		return ""
	}
	var parts []string
	for _, h := range readTarget(attribute.Value) {
		part := h.String()
		if text, quoted := syntax.StringOf(h.Key); quoted {
			part += fmt.Sprintf("[%q]", text)
		} else if number, ok := h.Key.(*syntax.Literal); ok && number.Value.Type() == cty.Number {
			part += "[" + number.Value.AsBigFloat().String() + "]"
		} else if h.Key != nil {
			return ""
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ".")
}
