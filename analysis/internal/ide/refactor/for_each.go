package refactor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// counted returns the selection's one declaration if that has a count, or nil.
func (s *selection) counted() *module.Decl {
	if len(s.blocks) != 1 || len(s.decls) != 1 || s.blocks[0].Body.Attribute("count") == nil {
		return nil
	}
	if decl := s.decls[0]; decl.Kind.HasType() || decl.Kind == module.Call {
		return decl
	}
	return nil
}

// instances is how the instances of a count get their keys.
type instances struct {
	keys []string // in the order of the indexes
	// guard is the condition under which there are any instances, or "".
	guard string
	// list is the code of the list whose items give the keys, and key that of the key of one called item. Without a list both are "".
	list, key string
	// number is the code of the count, without the guard.
	number string
}

// onlyKey is the key of a block that has one instance at most.
const onlyKey = "this"

func (s *selection) countToForEach() (action.Change, error) {
	decl := s.counted()
	if err := cmp.Or(s.checkAllVisible(s.module), s.checkHistory(), s.checkOutsideUses()); err != nil {
		return action.Change{}, err
	}
	count := decl.Body.Attribute("count")
	facts := check.NewFacts()
	s.CheckerOf(s.module.Dir).Record(decl, facts)
	in, err := s.instancesOf(count.Value, facts)
	if err != nil {
		return action.Change{}, err
	}
	var indexes []reference
	var edits []syntax.Edit
	for _, r := range referencesIn(s.module) {
		if r.owner() == decl && r.reads("count", "index") {
			indexes = append(indexes, r)
		} else if r.Decl == decl {
			rekeyed, err := s.rekey(r, in)
			if err != nil {
				return action.Change{}, err
			}
			edits = append(edits, rekeyed...)
		}
	}
	forEach, reindexed, err := s.reindex(indexes, in)
	if err != nil {
		return action.Change{}, err
	}
	edits = slices.Concat(edits, reindexed, edit.Replace(s.file, count.Name.Span, "for_each"), edit.Replace(s.file, count.Value.Range(), forEach))
	if hasState(decl) {
		var moves strings.Builder
		for i, key := range in.keys {
			moves.WriteString("\n\n" + movedBlock(fmt.Sprintf("%s[%d]", decl.Address, i), fmt.Sprintf("%s[%s]", decl.Address, edit.Quote(key))))
		}
		edits = append(edits, edit.Insert(s.file, s.span().End, s.lines(moves.String()))...)
	}
	return s.finish(action.Change{Edits: edits}, "")
}

// instancesOf finds the keys. A moved block takes only constants, so they must be the same for every value of the variables.
func (s *selection) instancesOf(count syntax.Expr, facts *check.Facts) (in instances, err error) {
	count = withoutParens(count)
	numberOf := func(expr syntax.Expr) (int, bool) {
		if value := facts.Types[expr]; value != nil && !value.HoldsSecret() {
			return value.AsInt()
		}
		return 0, false
	}
	isZero := func(expr syntax.Expr) bool { return astutil.TextOf(s.file, withoutParens(expr)) == "0" }
	if choice, ok := count.(*syntax.Conditional); ok && isZero(choice.Else) {
		in.guard, count = astutil.TextOf(s.file, choice.Condition), withoutParens(choice.Then)
	} else if ok && isZero(choice.Then) {
		in.guard, count = "!("+astutil.TextOf(s.file, withoutParens(choice.Condition))+")", withoutParens(choice.Else)
	}
	n, known := numberOf(count)
	switch {
	case !known:
		return in, fmt.Errorf("the count at %s depends on values from outside the module's files, so the moved blocks cannot name "+
			"every instance", s.place(s.file.Path, count.Range().Start))
	case n < 1 || n > limit.MovedInstances:
		return in, fmt.Errorf("the count is %d, and only one from 1 to %d can be turned into for_each", n, limit.MovedInstances)
	}
	in.number = astutil.TextOf(s.file, count)
	if call, ok := count.(*syntax.Call); ok && call.Name.Name == "length" && len(call.Args) == 1 && !call.Expand {
		in.keys, in.key = keysOf(facts.Types[call.Args[0]])
		in.list = astutil.TextOf(s.file, call.Args[0])
	}
	if in.keys == nil && in.number == "1" {
		in.keys = []string{onlyKey}
	} else if in.keys == nil {
		in.list = ""
		for i := range n {
			in.keys = append(in.keys, strconv.Itoa(i))
		}
	}
	return in, nil
}

func withoutParens(expr syntax.Expr) syntax.Expr {
	if paren, ok := expr.(*syntax.Paren); ok {
		return withoutParens(paren.Inner)
	}
	return expr
}

// keysOf returns distinct constant strings that tell the items of a list apart: the items themselves, or one of their attributes.
func keysOf(list *types.Type) (keys []string, code string) {
	if list == nil || list.Kind() == types.Set || list.HoldsSecret() {
		return nil, ""
	}
	items, known := list.Items()
	if !known || len(items) == 0 {
		return nil, ""
	}
	for _, attribute := range slices.Concat([]string{"", "key", "name", "id"}, items[0].FieldNames()) {
		keys, code = nil, strings.TrimSuffix("item."+attribute, ".")
		for _, item := range items {
			if field := item.Field(attribute); field != nil && hclsyntax.ValidIdentifier(attribute) {
				item = field.Type
			} else if attribute != "" {
				break
			}
			if key, ok := item.AsString(); ok && item.Kind() == types.String && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
		if len(keys) == len(items) {
			return keys, code
		}
	}
	return nil, ""
}

func (in instances) isSingle() bool { return in.number == "1" }

func (in instances) filter() string {
	if in.guard == "" {
		return ""
	}
	return " if " + in.guard
}

func (in instances) set(list string) string {
	if in.guard == "" {
		return "toset(" + list + ")"
	}
	return "toset(" + in.guard + " ? " + list + " : [])"
}

// reindex returns the value of for_each, and the edits of the uses of count.index that go with it.
// If the index only ever picks an item of the list, each.value is that item, and otherwise it is the index.
func (s *selection) reindex(indexes []reference, in instances) (forEach string, edits []syntax.Edit, err error) {
	onlyPicks := !slices.ContainsFunc(indexes, func(r reference) bool { return s.pickAround(r, in.list) == nil })
	for _, r := range indexes {
		span, code := r.attribute().Span, "each.value"
		switch pick := s.pickAround(r, in.list); {
		case in.isSingle():
			code = "0"
		case r.place.Lookup("each") != nil:
			return "", nil, fmt.Errorf("each already means something else at %s", s.placeOf(r))
		case pick != nil && in.key == "item":
			span, code = pick.Range(), "each.key"
		case r.use() == lang.References || r.place.Destroying:
			return "", nil, fmt.Errorf("count.index is used at %s, where each.value cannot be", s.placeOf(r))
		case onlyPicks:
			span = pick.Range()
		}
		edits = append(edits, edit.Replace(s.file, span, code)...)
	}
	switch {
	case in.isSingle():
		forEach = in.set("[" + edit.Quote(onlyKey) + "]")
	case in.list == "":
		forEach = fmt.Sprintf("{ for index in range(%s) : index => index%s }", in.number, in.filter())
	case !onlyPicks:
		forEach = fmt.Sprintf("{ for index, item in %s : %s => index%s }", in.list, in.key, in.filter())
	case in.key == "item":
		forEach = in.set(in.list)
	default:
		forEach = fmt.Sprintf("{ for item in %s : %s => item%s }", in.list, in.key, in.filter())
	}
	return forEach, edits, nil
}

// pickAround returns list[count.index] or element(list, count.index) around a use of the index, or nil.
func (s *selection) pickAround(r reference, list string) syntax.Expr {
	// A function in the list may give another result each time.
	isList := func(expr syntax.Expr) bool {
		return astutil.TextOf(s.file, expr) == list && !astutil.Any(expr, astutil.Is[*syntax.Call])
	}
	switch node := r.around(r.attribute().Span).(type) {
	case *syntax.Index:
		if isList(node.Source) {
			return node
		}
	case *syntax.Call:
		if node.Name.Name == "element" && len(node.Args) == 2 && isList(node.Args[0]) {
			return node
		}
	}
	return nil
}

// rekey makes a reference to the block give what it gave: a constant index becomes a key, and any other use gets the list back.
func (s *selection) rekey(r reference, in instances) ([]syntax.Edit, error) {
	if r.isAddress() && r.owner().Kind == module.Moved {
		return nil, nil // the new moved blocks chain onto it
	}
	if err := s.checkNative(r); err != nil {
		return nil, err
	}
	if i, step := constantIndex(r.rest); step != nil && i >= 0 && i < len(in.keys) {
		return edit.Replace(r.file, syntax.Span{Start: r.Span().End, End: step.End}, "["+edit.Quote(in.keys[i])+"]"), nil
	}
	call, _ := r.around(r.Span()).(*syntax.Call)
	namesObject := r.use() == lang.DependsOn || r.use() == lang.References || r.isAddress()
	address := r.Decl.String()
	code := fmt.Sprintf("[for item in %s : %s[%s]%s]", in.list, address, in.key, in.filter())
	switch {
	case namesObject && len(r.rest) == 0 || call != nil && call.Name.Name == "length":
		return nil, nil
	case namesObject:
		return nil, fmt.Errorf("%s is named with an index at %s, where no key can be computed", address, s.placeOf(r))
	case in.isSingle():
		code = "values(" + address + ")"
	case in.list == "":
		code = fmt.Sprintf("[for index in range(length(%s)) : %s[index]]", address, address)
	}
	return edit.Replace(r.file, r.Span(), code), nil
}

// constantIndex returns the first step of a reference if that is an index written as a number.
func constantIndex(rest []syntax.Expr) (int, *syntax.Index) {
	if len(rest) == 0 {
		return 0, nil
	}
	step, _ := rest[0].(*syntax.Index)
	if step == nil {
		return 0, nil
	}
	if literal, ok := step.Key.(*syntax.Literal); ok {
		if i, isInt := types.FromValue(literal.Value).AsInt(); isInt {
			return i, step
		}
	}
	return 0, nil
}
