package upgrade

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy/hcl1"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

func (f *finder) body(body *syntax.Body, outer *syntax.File) {
	contents := f.facts.Bodies[body]
	if contents == nil {
		contents = lang.Unknown
	}
	for _, attribute := range body.Attributes {
		f.file = f.decl.FileOf(attribute, outer)
		if f.reads(f.file) {
			f.attribute(attribute, contents)
		}
	}
	for _, block := range body.Blocks {
		f.file = f.decl.FileOf(block, outer)
		if f.reads(f.file) && f.isMap(block, contents) {
			f.mapAsBlock(block, body)
		} else {
			f.body(block.Body, f.file)
		}
	}
}

func (f *finder) attribute(attribute *syntax.Attribute, contents *lang.Body) {
	arg := f.facts.Args[attribute]
	switch def, _ := contents.Block(attribute.Name.Name); {
	case arg == nil && def != nil:
		f.blockAsArgument(attribute, def)
	case arg == nil || arg.Use == lang.Value || arg.Use == lang.Repetition:
		f.value(attribute.Value)
	case arg.Use == lang.TypeExpr:
		f.quotedType(attribute.Value)
	case arg.Use == lang.OwnPaths:
		f.ignoredPaths(attribute.Value)
	case arg.Use == lang.Constant:
		syntax.Walk(attribute.Value, func(node syntax.Node) bool {
			f.dottedKeys(node)
			return true
		})
		f.conversion(attribute.Value, nil)
	}
}

// retiredMaps are the map arguments of the template provider, which nearly every old module uses and which has no schema.
var retiredMaps = map[string]string{"template_file": "vars", "template_dir": "vars"}

func (f *finder) isMap(block *syntax.Block, contents *lang.Body) bool {
	if arg, _ := contents.Arg(
		block.Type.Name,
	); arg != nil && arg.Type.Kind() == types.Object && contents.Source != nil &&
		f.decl.Kind != module.Call {
		// Providers had no such arguments in the days of 0.11: an older release had a block here.
		return false
	}
	return len(block.Labels) == 0 && !block.Body.Partial &&
		(module.TakesMap(contents, block.Type.Name) || contents.Open && retiredMaps[f.decl.Type] == block.Type.Name)
}

func (f *finder) mapsInLocals() {
	for _, f.file = range f.module.Files {
		for _, locals := range f.file.Body.Blocks {
			for _, block := range locals.Body.Blocks {
				if locals.Type.Name == "locals" && isNative(f.file) && len(block.Labels) == 0 && !block.Body.Partial {
					f.mapAsBlock(block, locals.Body)
				}
			}
		}
	}
}

func (f *finder) mapAsBlock(block *syntax.Block, outer *syntax.Body) {
	name := block.Type
	c := f.add(name.Span, "Add the equals sign", "the map %q is written as a block, as in Terraform 0.11", name.Name).
		shownBy(diag.UnknownBlock).advise("It is an argument, which is written with an equals sign.")
	repeated := func(block *syntax.Block, outer *syntax.Body) bool {
		return outer.Attribute(block.Type.Name) != nil ||
			slices.ContainsFunc(outer.Blocks, func(other *syntax.Block) bool { return other != block && other.Type.Name == block.Type.Name })
	}
	var convert func(*syntax.Block, *syntax.Body) bool
	convert = func(block *syntax.Block, outer *syntax.Body) bool {
		c.insert(block.Type.End, " =")
		return len(block.Labels) == 0 && !repeated(block, outer) &&
			!slices.ContainsFunc(block.Body.Blocks, func(nested *syntax.Block) bool { return !convert(nested, block.Body) })
	}
	if !convert(block, outer) {
		c.advise("Merge the repeated or labelled blocks into one map, or a list of maps, after an equals sign.").Fixes = nil
	}
}

func (f *finder) blockAsArgument(attribute *syntax.Attribute, def *lang.Block) {
	name, values := attribute.Name, []syntax.Expr{attribute.Value}
	if list, ok := attribute.Value.(*syntax.Tuple); ok {
		values = list.Elements
	}
	written := !slices.ContainsFunc(values, func(value syntax.Expr) bool { return !astutil.Is[*syntax.Object](value) })
	if !written && !f.old && !astutil.Is[*syntax.Tuple](attribute.Value) && !astutil.Is[*syntax.Template](attribute.Value) {
		return
	}
	c := f.add(name.Span, "Write it as a block", "the block %q is written as an argument, as in Terraform 0.11", name.Name).
		shownBy(diag.UnknownArgument)
	if !written {
		c.advise("Generate the blocks with dynamic " + strconv.Quote(name.Name) + ", which names each of their arguments.")
		f.dynamicBlock(c, attribute, def)
		f.value(attribute.Value)
		return
	}
	c.advise("It is a block, which is written without the equals sign.")
	var lines []string
	indent, newline, end := hcl1.Indent(f.file.Text, attribute.Start), hcl1.Newline(f.file.Text), name.End
	for _, value := range values {
		lines = append(append(lines, hcl1.Comments(f.file.Text[end:value.Range().Start])...), name.Name+" "+f.text(value))
		end = value.Range().End
	}
	lines = append(lines, hcl1.Comments(f.file.Text[end:attribute.End])...)
	// The blocks are read inside another, as they will stand.
	opening, closing := "outer {"+newline+indent, newline+"}"
	blocks, ok := respellBlocks(opening + strings.Join(lines, newline+indent) + closing)
	blocks = strings.TrimSuffix(strings.TrimPrefix(blocks, opening), closing)
	if !ok {
		return
	}
	if !f.startsLine(attribute) {
		blocks = newline + indent + "  " + blocks + newline + indent
	}
	c.replace(attribute.Span, blocks)
}

// dynamicBlock rewrites a computed list of a provider's blocks, if they hold only arguments.
func (f *finder) dynamicBlock(c *construct, attribute *syntax.Attribute, def *lang.Block) {
	if !f.old || !def.Body.Dynamic || len(def.Labels) > 0 || len(def.Body.Blocks) > 0 ||
		!isLone(attribute.Value) && !astutil.Is[*syntax.Tuple](attribute.Value) {
		return
	}
	name, value := attribute.Name.Name, attribute.Value.Range()
	before, after := "", ""
	if kind, _ := f.kindOf(attribute.Value); kind != types.List {
		before, after = "flatten([", "])" // one map stood for one block
	}
	var arguments []string
	for _, argument := range def.Body.ArgNames() {
		arguments = append(arguments, fmt.Sprintf("%s = lookup(%s.value, %q, null)", argument, name, argument))
	}
	line := hcl1.Newline(f.file.Text) + hcl1.Indent(f.file.Text, attribute.Start)
	opening, closing := fmt.Sprintf(
		"dynamic %q {%s  for_each",
		name,
		line,
	), line+"  "+strings.Join(
		enclosed("content", arguments),
		line+"  ",
	)+line+"}"
	if !f.startsLine(attribute) {
		opening, closing = line+opening, closing+line
	}
	c.replace(attribute.Name.Span, opening).insert(value.Start, before).insert(value.End, after+closing)
}

// startsLine is false for the argument of a block on one line, which cannot hold another block.
func (f *finder) startsLine(attribute *syntax.Attribute) bool {
	return strings.HasSuffix(strings.TrimRight(f.file.Text[:attribute.Start], " \t"), "\n")
}

// dottedKeys finds map keys such as a.b, which are now read as references.
func (f *finder) dottedKeys(node syntax.Node) {
	if object, ok := node.(*syntax.Object); ok {
		for _, item := range object.Items {
			if key := f.text(item.Key); !astutil.Is[*syntax.Literal](item.Key) && dottedKey().MatchString(key) {
				f.add(item.Key.Range(), "Quote the key", "the map key %s has no quotes, as in Terraform 0.11", key).
					shownBy(diag.Syntax, diag.UndeclaredName, diag.InvalidReference).wrap(item.Key, `"`, `"`)
			}
		}
	}
}

var dottedKey = lazy.Regexp(`^[\w-]+(\.[\w-]+)+$`)

// ignoredPaths finds the wildcard, and the flattened paths that are no references.
func (f *finder) ignoredPaths(value syntax.Expr) {
	list, ok := value.(*syntax.Tuple)
	if !ok {
		return
	}
	for _, element := range list.Elements {
		path, quoted := syntax.StringOf(element)
		if path == "*" {
			c := f.add(element.Range(), "Write all", `the wildcard "*" in ignore_changes is Terraform 0.11's way to write all`).lingering().
				shownBy(diag.InvalidReference)
			lines := ""
			for _, comment := range hcl1.Comments(f.gaps(list, list.Elements)) {
				lines += hcl1.Newline(f.file.Text) + hcl1.Indent(f.file.Text, list.Start) + comment
			}
			c.replace(list.Span, "all"+lines)
			return
		}
		if reference := ownPath(path); quoted && reference != path && reference != "" {
			f.add(element.Range(), "Write "+reference, "the path %q in ignore_changes is in Terraform 0.11's flattened form", path).
				shownBy(diag.InvalidReference).replace(element.Range(), reference)
		}
	}
}

// gaps returns a node's text without that of its parts.
func (f *finder) gaps(whole syntax.Node, parts []syntax.Expr) string {
	var gaps strings.Builder
	end := whole.Range().Start
	for _, part := range parts {
		gaps.WriteString(f.file.Text[end:part.Range().Start])
		end = part.Range().End
	}
	return gaps.String() + f.file.Text[end:whole.Range().End]
}

// ownPath formats a flattened path as a reference, or gives "".
func ownPath(path string) string {
	steps := strings.Split(path, ".")
	if !hcl1.IsName(steps[0]) || strings.ContainsAny(path, "[\"\\{\n") {
		return ""
	}
	if last := steps[len(steps)-1]; last == "%" || last == "#" || last == "*" || last == "" {
		steps = steps[:len(steps)-1]
	}
	isStep := func(step string) bool {
		_, err := strconv.Atoi(step)
		return err == nil || hcl1.IsName(step)
	}
	if slices.ContainsFunc(steps, func(step string) bool { return !isStep(step) }) {
		if slices.Contains(steps, "*") {
			return ""
		}
		return steps[0] + `["` + strings.Join(steps[1:], ".") + `"]`
	}
	return strings.Join(steps, ".")
}
