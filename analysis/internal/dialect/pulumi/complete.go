package pulumi

import (
	"slices"
	"strings"
	"unicode"

	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Completion is what may be written at a cursor.
type Completion struct {
	Replace    syntax.Span
	Candidates []Candidate
}

// CandidateKind is what a candidate names.
type CandidateKind uint8

// The kinds of candidate.
const (
	Keyword CandidateKind = iota
	Property
	Constant
	Function
	ResourceType
	Package
	Variable
	Resource
)

// Fit is how well a candidate's type suits the place, best first.
type Fit uint8

// The degrees of fit.
const (
	Fits   Fit = iota
	MayFit     // either type is unknown, or the candidate has parts
	Misfit
)

// Candidate is one thing that may be written. Its texts are plain, but Doc is a schema's Markdown.
type Candidate struct {
	Label, Insert string
	Kind          CandidateKind
	Type, Doc     string
	Fit           Fit

	Required, Deprecated bool

	typ *types.Type // set if it is a value, to be ranked
}

// cursor gathers candidates as the checker passes a placeholder in the text.
type cursor struct {
	Completion
	at          int
	needsColon  bool // the key at the cursor has none yet
	needsBrace  bool // the interpolation at the cursor is not closed
	node        *node
	inReference bool
	atRoot      bool // of a reference, or where a whole value may start
	want        *types.Type
	to          target
}

const placeholder = "x"

// Complete lists what may be written at an offset. It checks a copy of the program with a placeholder there.
func (p *Program) Complete(path string, offset int) Completion {
	if path != p.program.Path || offset < 0 || offset > len(p.program.Text) {
		return Completion{}
	}
	at := &cursor{at: offset}
	probe := *p.Project
	probe.program = at.probe(p.program)
	if p.settings == p.program {
		probe.settings = probe.program
	}
	check(&probe, p.schemas, at).rank(at)
	at.Replace.End = max(at.Replace.Start, min(at.Replace.End-len(placeholder), len(p.program.Text)))
	return at.Completion
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-$", r)
}

// probe parses the text with a placeholder, and with whatever closes the thing being typed.
func (at *cursor) probe(file *yamltree.File) *yamltree.File {
	text := file.Text
	before := text[strings.LastIndexByte(text[:at.at], '\n')+1 : at.at]
	after, _, _ := strings.Cut(text[at.at:], "\n")
	rest := strings.TrimLeftFunc(after, isWordRune)
	wordEnd := at.at + len(after) - len(rest)
	ending := ""
	if open := strings.LastIndex(before, "${"); open > strings.LastIndex(before, "}") {
		reference, _, _ := strings.Cut(rest, " ")
		reference, _, _ = strings.Cut(reference, "${")
		if !strings.Contains(reference, "}") {
			at.needsBrace, ending = true, "}"
		}
	} else if word := strings.TrimLeft(before, " -\ufeff"); !strings.ContainsAny(word, " \"'[{#") {
		if trailing := strings.TrimSpace(rest); trailing == "" || trailing[0] == '#' {
			at.needsColon, ending = true, ": "
		}
	}
	head := text[:at.at] + placeholder + text[at.at:wordEnd] + ending
	tail, brackets := text[wordEnd:], closers(before+ending)
	repairs := []string{
		tail, `"` + tail, `'` + tail, `]` + tail, `"]` + tail, `}` + tail,
		brackets + tail, `"` + brackets + tail, strings.Replace(tail, `"`, `",`, 1),
	}
	for _, closed := range repairs {
		file = yamltree.Parse(file.Path, head+closed)
		if !file.Broken(syntax.Span{Start: at.at, End: at.at}) {
			break
		}
	}
	return file
}

// closers returns the brackets that a line leaves open, innermost first.
func closers(line string) string {
	var open []byte
	for _, char := range []byte(line) {
		if i := strings.IndexByte("[{", char); i >= 0 {
			open = append(open, "]}"[i])
		} else if len(open) > 0 && char == open[len(open)-1] {
			open = open[:len(open)-1]
		}
	}
	slices.Reverse(open)
	return string(open)
}

// isAt reports whether the placeholder lies within a span.
func (c *checker) isAt(span syntax.Span) bool {
	return c.cursor != nil && span.Start <= c.cursor.at && c.cursor.at < span.End
}

func (c *checker) offer(span syntax.Span, candidates ...Candidate) {
	c.cursor.Replace = span
	c.cursor.Candidates = append(c.cursor.Candidates, candidates...)
}

// expect notes the type that is needed of a value, for ranking.
func (c *checker) expect(n *node, want *types.Type, to target) {
	if c.cursor != nil && c.cursor.node == n && c.cursor.want == nil {
		c.cursor.want, c.cursor.to = want, to
	}
}

// rank adds the candidates that depend on the needed type, and says how well each value fits it.
func (p *Program) rank(at *cursor) {
	want := at.want
	if want == nil {
		want = types.Any
	}
	if at.atRoot && !at.inReference {
		at.Candidates = append(p.constants(want, at.node), at.Candidates...)
	}
	if at.to.literal {
		at.Candidates = slices.DeleteFunc(at.Candidates, func(c Candidate) bool { return c.Kind != Constant })
	}
	if at.atRoot && !isUnknown(want) {
		at.Candidates = append(at.Candidates, p.fittingOutputs(at, want)...)
	}
	for i := range at.Candidates {
		candidate := &at.Candidates[i]
		if candidate.typ == nil {
			continue
		}
		candidate.Type, candidate.Fit = describe(candidate.typ), p.fitOf(candidate.typ, want, at.to)
		if at.needsBrace && (candidate.Fit == Fits || !p.hasParts(candidate.typ)) {
			candidate.Insert += "}"
		}
	}
}

func (u *universe) hasParts(t *types.Type) bool {
	kind := u.unfold(t).Kind()
	return kind.IsMapping() || kind.IsSequence()
}

// fitOf counts no conversion as a fit, not even one that the provider would make.
func (u *universe) fitOf(have, want *types.Type, to target) Fit {
	switch {
	case isUnknown(have) || isUnknown(want):
		return MayFit
	case u.fit(have, want, target{}) == nil:
		return Fits
	case u.hasParts(have) || u.fit(have, want, to) == nil:
		return MayFit
	}
	return Misfit
}

// fittingOutputs reaches one step into each name on offer, for the properties of the needed type.
func (p *Program) fittingOutputs(at *cursor, want *types.Type) []Candidate {
	var found []Candidate
	for _, root := range at.Candidates {
		if root.typ == nil {
			continue
		}
		fields, _ := p.unfold(root.typ).Fields()
		for _, field := range fields {
			if p.fitOf(field.Type, want, at.to) != Fits || accessor(field.Name) != field.Name {
				continue
			}
			extend := func(text string) string {
				if end := strings.LastIndexByte(text, '}'); !at.inReference {
					return text[:end] + "." + field.Name + text[end:]
				}
				return text + "." + field.Name
			}
			output := fieldCandidate(&field)
			output.Label, output.Insert, output.typ = extend(root.Label), extend(root.Insert), field.Type
			found = append(found, output)
		}
	}
	return found
}

func (p *Program) constants(want *types.Type, at *node) []Candidate {
	var found []Candidate
	for _, choice := range p.choices(want) {
		if choice.Kind() == types.Bool && !at.Quoted {
			found = append(
				found,
				Candidate{Label: "true", Insert: "true", Kind: Constant},
				Candidate{Label: "false", Insert: "false", Kind: Constant},
			)
		}
		if p.formOf(choice) != enumForm {
			continue
		}
		for _, member := range p.definitions[choice.Label()].spec.Enum {
			text := enumText(member)
			constant := Candidate{Label: text, Insert: text, Kind: Constant, Type: describe(choice), Doc: member.Description}
			if choice.Kind() == types.String && !at.Quoted {
				constant.Insert = scalarText(strings.ReplaceAll(text, "${", "$${"))
			}
			found = append(found, constant)
		}
	}
	return found
}
