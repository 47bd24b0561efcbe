package check

import (
	"cmp"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/identity"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// identifier is a string within an argument's value that identifies something.
type identifier struct {
	expr syntax.Expr // the narrowest one that holds it
	kind identity.Kind
	path []string // from the argument's name
}

// identifiersIn finds the strings that have a kind. It does not look into a whole resource.
func identifiersIn(expr syntax.Expr, value *types.Type, path []string, found []identifier) []identifier {
	const deepest, most = 6, 64
	if value == nil || value.Label() != nil || len(path) > deepest || len(found) >= most {
		return found
	}
	if kind := value.Identity(); kind != "" {
		return append(found, identifier{expr, identity.Kind(kind), slices.Clone(path)})
	}
	if value.Kind().IsPrimitive() {
		return found
	}
	items, listed := value.Items()
	for i, item := range items {
		found = identifiersIn(narrow(expr, []types.Step{{Index: i}}), item, append(path, AnyElement), found)
	}
	if !listed && value.Kind().IsSequence() {
		return identifiersIn(expr, value.Elem(), append(path, AnyElement), found)
	}
	fields, _ := value.Fields()
	for _, field := range fields {
		found = identifiersIn(narrow(expr, []types.Step{{Name: field.Name}}), field.Type, append(path, field.Name), found)
	}
	return identifiersIn(expr, value.Rest(), append(path, AnyElement), found)
}

// checkKinds reports the ids, ARNs and names in an argument of a provider or of a module that are not what it takes.
func (c *bodyChecker) checkKinds(attribute *syntax.Attribute, value *types.Type, arg *lang.Arg, source *lang.Source) {
	if c.isInstance() || c.decl == nil || source == nil && !c.decl.Kind.IsCall() {
		return
	}
	name := attribute.Name.Name
	var buffer [8]string
	for _, have := range identifiersIn(attribute.Value, value, append(buffer[:0], name), nil) {
		if source == nil {
			if child := c.head(c.decl).child; child != nil {
				c.checkKind(have, child.Takes(have.path), subject{"the input", name})
			}
			continue
		}
		to := sink{source, c.providerRules, arg, have.path}
		f := c.checkKind(have, to.takes(), subject{"the argument", name})
		if f != nil && to.ruled().Rule.RefusesForm(have.kind.Form()) && c.readsOwnIdentifier(have) {
			f.Severity = diag.Error
			f.explain("The provider refuses it once the value is known.").basedOnRules(source, constraint)
		}
	}
}

// checkKind reports a string of a kind that is not wanted. It returns nil if there is nothing to report.
func (c *evaluator) checkKind(have identifier, wanted identity.Wanted, what subject) *finding {
	if !wanted.Refuses(have.kind) {
		return nil
	}
	fix, fixable := c.siblingFix(have.expr, wanted)
	risks := c.risks
	f := c.reportIfReached(diag.WrongKind, have.expr.Range(), "%s takes %s, but this is %s", what, wanted, have.kind)
	c.risks = risks
	if fixable {
		f.Fixes = append(f.Fixes, fix)
	}
	c.pointToOrigin(f, have.expr)
	return f
}

// readsOwnIdentifier reports whether a string is for certain the id or name of a listed object that the module creates.
// What a data source is asked for by name may be an ARN.
func (c *evaluator) readsOwnIdentifier(have identifier) bool {
	r, rest := c.scope.ResolveExpr(unwrap(have.expr))
	if r.Address.Kind != module.Resource || len(rest) == 0 || !have.kind.IsListed() {
		return false
	}
	last, ok := rest[len(rest)-1].(*syntax.GetAttr)
	return ok && (last.Name.Name == "id" || last.Name.Name == "name")
}

// siblingFix reads another attribute of the same object, if one is of a wanted kind.
func (c *evaluator) siblingFix(expr syntax.Expr, wanted identity.Wanted) (fix diag.Fix, ok bool) {
	var holder *types.Type
	read, isAttribute := unwrap(expr).(*syntax.GetAttr)
	if splat, isSplat := unwrap(expr).(*syntax.Splat); isSplat {
		read, isAttribute = splat.Each.(*syntax.GetAttr)
		if isAttribute && isSplatItem(read.Source) {
			holder = c.peek(splat.Source).Elem()
		}
	} else if r, rest := c.scope.ResolveExpr(unwrap(expr)); isAttribute && (len(rest) > 0 || r.Root == nil) {
		holder = c.peek(read.Source)
	}
	if holder == nil {
		return fix, false
	}
	fitting := FittingAttributes(holder, wanted)
	if len(fitting) == 0 {
		return fix, false
	}
	edit := syntax.Edit{Location: syntax.Location{Path: c.file.Path, Span: read.Name.Span}, Text: fitting[0].Name}
	return diag.Fix{Title: "Read its " + edit.Text, Edits: []syntax.Edit{edit}}, true
}

// FittingAttributes returns an object's attributes that are of a wanted kind, the likeliest first.
func FittingAttributes(object *types.Type, wanted identity.Wanted) (fitting []types.Field) {
	fields, _ := object.Fields()
	for _, field := range fields {
		if wanted.Rank(lang.IdentityOf(field.Type)) >= 0 && (field.About == nil || !field.About.Deprecated) {
			fitting = append(fitting, field)
		}
	}
	// A topic's id is its ARN too, but the attribute that is named after the form says so more plainly.
	rank := func(field types.Field) int {
		kind := lang.IdentityOf(field.Type)
		if field.Name == kind.Form() {
			return 2 * wanted.Rank(kind)
		}
		return 2*wanted.Rank(kind) + 1
	}
	slices.SortStableFunc(fitting, func(a, b types.Field) int { return cmp.Or(rank(a)-rank(b), len(a.Name)-len(b.Name)) })
	return fitting
}

// takes returns the kinds of a string or of a collection's strings. Nothing is known of those within objects.
func (s sink) takes() identity.Wanted {
	if leafOf(s.arg.Type) != types.String || s.arg.Type.Kind() == types.Map {
		return nil
	}
	return s.source.Takes(s.path[0], s.rules.Value(s.path[0]))
}

// wantedByAll gathers the kinds that some arguments take. Which of them a value reaches may depend on
// other inputs, so a kind is wanted if any takes it, and nothing is refused if one takes anything.
type wantedByAll struct {
	kinds    identity.Wanted
	anything bool
}

func (w *wantedByAll) add(s sink) {
	wanted := s.takes()
	w.anything = w.anything || len(wanted) == 0 && s.arg.Type.Kind() != types.Map
	for _, kind := range wanted {
		if !slices.Contains(w.kinds, kind) {
			w.kinds = append(w.kinds, kind)
		}
	}
}

func (w *wantedByAll) result() identity.Wanted {
	if w.anything {
		return nil
	}
	return w.kinds
}

// Takes returns the kinds that the uses of a variable need. The path starts with its name, and goes on to a part of it.
func (r *Result) Takes(path []string) identity.Wanted {
	key := strings.Join(path, "\x00")
	if known, ok := r.takes.Load(key); ok {
		return known.(identity.Wanted)
	}
	var wanted wantedByAll
	newInputSearch(wanted.add).module(r.Module, r.childOf, path)
	r.takes.Store(key, wanted.result())
	return wanted.result()
}

// TakesAt returns the kinds for a part of the value of an argument, which is the last of the nodes.
func (f *Facts) TakesAt(c *Checker, nodes []syntax.Node, steps []string) identity.Wanted {
	var wanted wantedByAll
	f.eachSinkAt(c, nodes, steps, wanted.add)
	return wanted.result()
}

// Takes is Result.Takes for a variable of the checker's own module.
func (c *Checker) Takes(variable *module.Decl) identity.Wanted {
	var wanted wantedByAll
	search := newInputSearch(wanted.add)
	search.module(c.Module, c.childOf, []string{variable.Name})
	return wanted.result()
}

// keepKind gives the kind of a list's strings to the result of a function that only drops, orders or unwraps them.
func keepKind(function string, args []*types.Type, result *types.Type) *types.Type {
	switch {
	case (function == "compact" || function == "sort") && len(args) == 1 && result.Kind() == types.List:
		_, listed := result.Items()
		if kind := lang.IdentityOf(args[0]); kind != "" && !listed {
			return types.ListOf(result.Elem().WithIdentity(string(kind))).NotNull().Mark(result.Marks())
		}
	case function == "join" && len(args) == 2:
		// Joining with nothing is the old way to read a list of at most one.
		if separator, known := args[0].AsString(); known && separator == "" && args[1].Kind() != types.Tuple {
			return result.WithIdentity(string(lang.IdentityOf(args[1])))
		}
	}
	return result
}
