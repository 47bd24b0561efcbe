package cursor

import (
	"context"
	"path/filepath"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

var (
	tagOpener  = lazy.Regexp(`\{[{%#]`)
	tagClosers = map[string]string{"{{": "}}", "{%": "%}", "{#": "#}"}
	rawStart   = lazy.Regexp(`^\{%[-+]?\s*raw\s*[-+]?%\}`)
	rawEnd     = lazy.Regexp(`\{%[-+]?\s*endraw\s*[-+]?%\}`)
	// tagReference matches the end of a tag that is a name, or a reference to a variable.
	tagReference = lazy.Regexp(`[^\pL\pN_.](?:(var)((?:\.[\pL\pN_]+)*)\.)?([\pL_][\pL\pN_]*)?$`)
)

// openTag returns the Jinja tag or comment that is still open at the end of the text, or "".
func openTag(text string) string {
	for {
		at := tagOpener().FindStringIndex(text)
		if at == nil {
			return ""
		}
		text = text[at[0]:]
		if rawStart().MatchString(text) {
			at = rawEnd().FindStringIndex(text)
			if at == nil {
				return ""
			}
			text = text[at[1]:]
			continue
		}
		_, rest, closed := strings.Cut(text[2:], tagClosers[text[:2]])
		if !closed {
			return text
		}
		text = rest
	}
}

// inTag classifies a cursor at the end of an open Jinja tag, which can read the variables that other files declare.
func inTag(ctx context.Context, snapshot *engine.Snapshot, path, text string, offset int, tag string) (*Cursor, error) {
	c := &Cursor{Word: syntax.Span{Start: offset, End: offset}, Dialect: syntax.Jinja}
	match := tagReference().FindStringSubmatch(tag)
	if match == nil || strings.HasPrefix(tag, "{#") || strings.Count(tag, `"`)%2 == 1 || strings.Count(tag, "'")%2 == 1 {
		return c, nil
	}
	checker, err := snapshot.Checker(ctx, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	c.Place, c.Word.Start = Bare, offset-len(match[3])
	c.Word.End = max(offset, lexical.NameEnd(text, c.Word.Start))
	if dash := strings.IndexByte(text[offset:c.Word.End], '-'); dash >= 0 {
		c.Word.End = offset + dash
	}
	prefix, steps := "var.", strings.Split(match[2], ".")[1:]
	if match[1] != "" {
		prefix = ""
	}
	for _, decl := range checker.Module.Decls {
		switch {
		case decl.Kind != module.Variable || decl.Shadowed || decl.File.Path == path || strings.Contains(decl.Name, "-"):
		case len(steps) == 0:
			c.Offers = append(
				c.Offers,
				Offer{Name: prefix + decl.Name, Kind: Variable, Type: checker.TypeOf(decl), Doc: checker.Variable(decl).Description},
			)
		case decl.Name == steps[0]:
			value := checker.TypeOf(decl)
			for _, step := range steps[1:] {
				value, _ = types.Attr(value, step)
			}
			c.Offers = fieldsOf(value, Attribute)
			if len(c.Offers) == 0 && checker.TypeOf(decl).Marks()&types.Sensitive == 0 {
				c.Offers = keysOfDefault(decl, steps[1:])
			}
		}
	}
	return c, ctx.Err()
}

// keysOfDefault offers the keys that a variable's default has below some steps. A tag reads that value whatever the type says.
func keysOfDefault(decl *module.Decl, steps []string) (offers []Offer) {
	attribute := decl.Body.Attribute("default")
	if attribute == nil {
		return nil
	}
	var visit func(value syntax.Expr, steps []string)
	visit = func(value syntax.Expr, steps []string) {
		object, ok := value.(*syntax.Object)
		if !ok {
			return
		}
		for _, item := range object.Items {
			switch key, _ := syntax.StringOf(item.Key); {
			case len(steps) > 0 && key == steps[0]:
				visit(item.Value, steps[1:])
			case len(steps) == 0 && key != "" && lexical.NameEnd(key, 0) == len(key) && !strings.Contains(key, "-"):
				offers = append(offers, Offer{Name: key, Kind: Attribute})
			}
		}
	}
	visit(attribute.Value, steps)
	return offers
}
