package probe

import (
	"cmp"
	"slices"
	"strings"

	"tfls/schema/internal/plugin"
)

// answer is what the provider says about one request.
type answer struct {
	claims []*claim
	// masked lists the nodes whose values the provider did not look at.
	masked []*node
	// others has the messages that state no claim.
	others []plugin.Diagnostic
}

var (
	// setElement is how the newer SDK writes an element of a set in a path: with all that it holds.
	setElement = lazyRegexp(`(?s)\[Value\(.*?["}\]\dl]\)\]`)
	// structural matches the summaries of messages that are not about one value.
	structural = lazyRegexp(`(?i)^(missing|conflicting|invalid (attribute )?combination|invalid block|too many|not enough|` +
		`list (longer|shorter)|\w+With\b|\w+OneOf\b|required attribute|write-?only)|: (required field|conflicts|attribute supports|.* must be specified)|` +
		`: only one of`)
	aboutSize = lazyRegexp(`^Attribute \S+ \w+ must contain at \w+ \d+ elements`)
)

func (s *session) send(c config) answer {
	var a answer
	if s.err != nil {
		return a
	}
	for _, n := range s.nodes {
		if s.fillsRequired && n.Required && c.has(n.parent) && !c.has(n) {
			c[n] = nil
		}
	}
	var diagnostics []plugin.Diagnostic
	diagnostics, s.err = s.validate(c)
	for _, d := range diagnostics {
		if d.IsWarning {
			s.noteDeprecation(d)
			continue
		}
		if strings.HasSuffix(d.Detail, "no definition was found.") || strings.HasPrefix(d.Summary, "Missing Configuration for") {
			continue
		}
		if strings.Contains(d.Detail, "[Value(") {
			d.Detail = setElement().ReplaceAllString(d.Detail, "[0]")
		}
		if !structural().MatchString(d.Summary[:min(len(d.Summary), 160)]) && !aboutSize().MatchString(d.Detail) {
			a.others = append(a.others, d)
			continue
		}
		claims, masked := readClaims(d.Summary+"\n"+d.Detail, s.nodes[0].find(d.Path), s.nodes[0])
		for _, claim := range claims {
			a.claims = append(a.claims, s.note(claim))
		}
		if masked != nil && !slices.Contains(a.masked, masked) {
			a.masked = append(a.masked, masked)
		}
	}
	return a
}

func (s *session) noteDeprecation(d plugin.Diagnostic) {
	path := strings.Join(d.Path, ".")
	if _, known := s.deprecations[path]; !known && len(d.Path) <= reliableSteps && strings.Contains(strings.ToLower(d.Summary), "deprecated") {
		s.deprecations[path] = cmp.Or(d.Detail, d.Summary)
	}
}

var (
	dottedPath = lazyRegexp(`\b[a-z]\w*(?:(?:\.\d+|\[[^\]]*\])*\.[a-z]\w*)+`)
	namedFirst = lazyRegexp(`^(?:expected (?:length of |value of )?"?|invalid value for |")([a-z]\w*)\b`)
)

// reliableSteps is how much of a path can be trusted: the older SDK overwrites later steps with those of other messages.
const reliableSteps = 3

// subjects returns the nodes that a message may be about, of those that are set.
func (s *session) subjects(d plugin.Diagnostic, c config) []*node {
	root := s.nodes[0]
	scope := root.find(d.Path[:min(len(d.Path), reliableSteps)])
	if scope == nil {
		return nil
	}
	if scope.Object == nil {
		return []*node{scope}
	}
	text := d.Summary + "\n" + d.Detail
	for _, path := range dottedPath().FindAllString(text[:min(len(text), 600)], 3) {
		if n := resolve(root, path); n != nil && n.Object == nil && c.has(n) && scope.contains(n) {
			return []*node{n}
		}
	}
	var name string
	if groups := namedFirst().FindStringSubmatch(text); groups != nil {
		name = groups[1]
	}
	var all, named []*node
	for _, n := range s.nodes {
		if (n.isString() || n.isNumber()) && c.has(n) && scope.contains(n) {
			all = append(all, n)
			if n.Name == name {
				named = append(named, n)
			}
		}
	}
	if len(named) > 0 {
		return named
	}
	return all
}
