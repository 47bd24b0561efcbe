package pulumi

import (
	"slices"
	"strconv"

	"tfls/analysis/internal/limit"
	"tfls/analysis/types"
)

// target is what a value is given to.
type target struct {
	name string
	from *provider // nil where Pulumi itself takes the value
	// unchecked means that Pulumi passes the value on unseen, as it does an invoke's arguments.
	unchecked bool
	// indirect means that the value is within a list or map, where Pulumi tests no enum.
	indirect   bool
	literal    bool
	parsesText bool // a config default, which the CLI may read from a string
}

// problem is how a value fails to fit, least serious first.
type problem uint8

const (
	unconverted problem = iota + 1
	notInEnum
	extraProperty
	missingProperty
	mismatch
)

type misfit struct {
	problem    problem
	have, want *types.Type
	path       string // from the whole value to the part at fault
	name       string // of the extra or missing property
	bySibling  bool   // the value fits, but another element of its list does not
}

func (m *misfit) under(step string) *misfit {
	if m != nil {
		m.path = step + m.path
	}
	return m
}

func worse(a, b *misfit) *misfit {
	if a == nil || b != nil && b.problem > a.problem {
		return b
	}
	return a
}

// fitter applies Pulumi's rules of assignment.
type fitter struct {
	*universe
	to    target
	steps int
	seen  map[[2]*types.Label]bool // named types that are being compared
}

// fit returns the worst way in which a value fails to fit a type, or nil.
func (u *universe) fit(have, want *types.Type, to target) *misfit {
	return (&fitter{universe: u, to: to}).fit(have, want)
}

func (f *fitter) fit(have, want *types.Type) *misfit {
	f.steps++
	if isUnknown(have) || isUnknown(want) || have.IsNull() || f.steps > limit.TypeSteps ||
		have.Label() != nil && have.Label() == want.Label() {
		return nil
	}
	if actual := f.actual(have); f.formOf(actual) != f.formOf(have) {
		return f.fitKnown(have, actual, want)
	}
	if f.formOf(have) == unionForm {
		var worst *misfit
		for _, choice := range f.choices(have) {
			worst = worse(worst, f.fit(choice, want))
		}
		return worst
	}
	wrong := &misfit{problem: mismatch, have: have, want: want}
	switch form := f.formOf(have); f.formOf(want) {
	case unionForm:
		return f.fitAny(have, want, wrong)
	case enumForm:
		return worse(f.fitPlain(have, want, wrong), f.fitEnum(have, want))
	case assetForm:
		return unless(form == assetForm || form == archiveForm, wrong)
	case archiveForm:
		return unless(form == archiveForm, wrong)
	case resourceForm:
		a, b := f.definitions[have.Label()], f.definitions[want.Label()]
		return unless(form == resourceForm && (a.spec == nil || b.spec == nil || a.spec.Token == b.spec.Token), wrong)
	}
	return f.fitPlain(have, want, wrong)
}

// fitKnown holds a value's other choices against it only where Pulumi's checker does.
func (f *fitter) fitKnown(union, actual, want *types.Type) *misfit {
	worst := f.fit(actual, want)
	if f.to.from == nil || f.to.unchecked {
		return worst
	}
	for _, choice := range f.choices(union) {
		if m := f.fit(choice, want); m != nil && m.problem > notInEnum && choice.Marks()&types.Loose == 0 {
			m.bySibling = true
			worst = worse(worst, m)
		}
	}
	return worst
}

func unless(fits bool, wrong *misfit) *misfit {
	if fits {
		return nil
	}
	return wrong
}

// fitAny returns the mildest misfit among a union's choices.
func (f *fitter) fitAny(have, want *types.Type, wrong *misfit) *misfit {
	best := wrong
	for _, choice := range f.choices(want) {
		m := f.fit(have, choice)
		if m == nil {
			return nil
		}
		if m.problem < best.problem || m.path != "" && best == wrong {
			best = m
		}
	}
	return best
}

func (f *fitter) fitEnum(have, want *types.Type) *misfit {
	text, constant := have.AsString()
	members := enumTexts(f.definitions[want.Label()].spec)
	return unless(!constant || slices.Contains(members, text), &misfit{problem: notInEnum, have: have, want: want})
}

func (f *fitter) fitPlain(have, want *types.Type, wrong *misfit) *misfit {
	switch kind := want.Kind(); {
	case kind == types.String && f.to.from != nil && have.Kind().IsPrimitive() && have.Kind() != kind:
		wrong.problem = unconverted
		return unless(f.to.from.Package == nil || f.to.from.Package.Bridged, wrong)
	case kind == types.String && f.to.from != nil && f.formOf(have) == resourceForm:
		return nil
	case kind.IsPrimitive():
		return unless(have.Kind() == kind, wrong)
	case kind.IsSequence():
		if !have.Kind().IsSequence() {
			return wrong
		}
		return f.fitList(have, want.Elem())
	case f.formOf(have) != objectForm && !have.Kind().IsMapping():
		return wrong
	}
	if pair := [2]*types.Label{have.Label(), want.Label()}; pair[0] != nil || pair[1] != nil && have.Kind() == types.Map {
		if pair[1] != nil && f.seen[pair] {
			return nil
		}
		if f.seen == nil {
			f.seen = map[[2]*types.Label]bool{}
		}
		f.seen[pair] = true
		defer delete(f.seen, pair)
	}
	return f.fitMapping(f.unfold(have), want)
}

func (f *fitter) fitList(have, element *types.Type) *misfit {
	items, listed := have.Items()
	if !listed {
		return f.fit(f.element(have), element).under("[*]")
	}
	var worst *misfit
	for i, item := range items {
		worst = worse(worst, f.fit(item.Mark(have.Marks()), element).under("["+strconv.Itoa(i)+"]"))
	}
	return worst
}

// fitMapping compares maps and objects, which interchange.
func (f *fitter) fitMapping(have, named *types.Type) *misfit {
	want := f.unfold(named)
	var worst *misfit
	if rest := have.Rest(); rest != nil {
		rest = rest.Mark(have.Marks())
		if want.Rest() != nil {
			return f.fit(rest, want.Rest()).under("[*]")
		}
		fields, _ := want.Fields()
		for _, field := range fields {
			worst = worse(worst, f.fit(rest, field.Type).under("."+field.Name))
		}
		return worst
	}
	fields, _ := have.Fields()
	for _, field := range fields {
		if wanted := memberType(want, field.Name); wanted != nil {
			worst = worse(worst, f.fit(field.Type.Mark(have.Marks()), wanted).under("."+field.Name))
		} else {
			worst = worse(worst, &misfit{problem: extraProperty, have: have, want: named, name: field.Name})
		}
	}
	if missing := missingFields(want, func(name string) bool { return have.Field(name) != nil }); len(missing) > 0 {
		worst = worse(worst, &misfit{problem: missingProperty, have: have, want: named, name: missing[0]})
	}
	return worst
}

// memberType is the type of a property of an object or map, or nil if it can have no such property.
func memberType(mapping *types.Type, name string) *types.Type {
	if field := mapping.Field(name); field != nil {
		return field.Type
	}
	return mapping.Rest()
}

// missingFields passes over constants, which Pulumi fills in.
func missingFields(want *types.Type, has func(name string) bool) []string {
	var missing []string
	fields, _ := want.Fields()
	for _, field := range fields {
		if !field.Optional && field.Default == nil && !has(field.Name) {
			missing = append(missing, field.Name)
		}
	}
	return missing
}
