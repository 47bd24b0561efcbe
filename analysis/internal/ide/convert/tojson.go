package convert

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// ToJSON converts a native file. An error is a *Remark.
func ToJSON(in Input) (text string, notes []Remark, err error) {
	c := toJSON{converter: converter{Input: in}}
	parsed := parse.Native(in.Path, in.Text, nil)
	if c.refuseBroken(parsed.Diagnostics) {
		return "", nil, c.refusal
	}
	c.comments = findComments(in.Text)
	body := *parsed.File.Body
	body.Span = syntax.Span{End: len(in.Text)}
	header := slices.Clone(in.Header)
	if nodes := ordered(&body); len(nodes) > 0 {
		header = append(header, c.comments.header(nodes[0].Range().Start)...)
	}
	root := withComments(c.body(&body, in.scope(), header))
	return c.finish(parse.JSON(in.Path, jsonText(root), in.scope()))
}

type toJSON struct {
	converter
	comments *comments
	// displaced holds the comments met within the current argument's value, which has no room for them.
	displaced []string
}

// jsonBody is a body as a series of objects. It has several only where one cannot keep the order of its blocks.
type jsonBody struct {
	parts []*object
	// keys holds the key of the last block of each generated type in the last part.
	keys map[string]string
}

func (b *jsonBody) last() *object { return b.parts[len(b.parts)-1] }

// placeFor returns the object in which a block under the key comes after all earlier blocks of its type.
func (b *jsonBody) placeFor(key, generated string) *object {
	index := b.last().index
	previous, repeats := b.keys[generated]
	if at, exists := index[key]; repeats && exists && index[previous] > at {
		b.parts, b.keys = append(b.parts, &object{}), map[string]string{}
	}
	b.keys[generated] = key
	return b.last()
}

func withComments(parts []*object, lines []string) any {
	if len(lines) > 0 {
		var comment any = lines[0]
		if len(lines) > 1 {
			comment = each(lines, func(line string) any { return line })
		}
		parts[0] = &object{members: slices.Insert(parts[0].members, 0, member{commentKey, comment})}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return each(parts, func(part *object) any { return part })
}

func each[T any](items []T, convert func(T) any) array {
	values := make(array, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return values
}

// body converts a body, and adds its comments to the given lines.
func (c *toJSON) body(body *syntax.Body, in scope, lines []string) ([]*object, []string) {
	out := &jsonBody{parts: []*object{{}}, keys: map[string]string{}}
	needDynamic := typesNeedingDynamic(body)
	for _, node := range ordered(body) {
		leading := c.comments.before(node.Range().Start)
		switch node := node.(type) {
		case *syntax.Attribute:
			out.last().set(node.Name.Name, c.attribute(node, in))
			own := slices.Concat(leading, c.displaced, c.comments.trailing(node.End))
			if slices.ContainsFunc(own, func(line string) bool { return strings.HasPrefix(line, ignoreMarker+" ") }) {
				c.note(node.Name.Span, "in JSON the %s comment on %q covers its whole block", ignoreMarker, node.Name.Name)
			}
			lines, c.displaced = append(lines, about(node.Name.Name, own)...), nil
		case *syntax.Block:
			if c.isConvertible(node, body, in) {
				lines = append(lines, c.block(out, node, in, leading, needDynamic[node.Type.Name])...)
			}
		}
	}
	return out.parts, append(lines, c.comments.trailing(body.End)...)
}

// typesNeedingDynamic returns the block types of which some block is, or holds, a dynamic one.
func typesNeedingDynamic(body *syntax.Body) map[string]bool {
	found := map[string]bool{}
	for _, block := range body.Blocks {
		if holdsDynamic(block) {
			found[module.GeneratedType(block)] = true
		}
	}
	return found
}

func holdsDynamic(block *syntax.Block) bool {
	return block.Type.Name == "dynamic" || slices.ContainsFunc(block.Body.Blocks, holdsDynamic)
}

func (c *toJSON) isConvertible(block *syntax.Block, parent *syntax.Body, in scope) bool {
	name := block.Type.Name
	labels, isBlock := in.Labels(name)
	switch def := in.block(name); {
	case parent.Attribute(name) != nil:
		c.refuse(block.Type.Span, "%q is both an argument and a block here, which JSON cannot tell apart", name)
	case def != nil && len(block.Labels) != labels:
		c.refuse(block.Type.Span, "%s", module.WrongLabels(&syntax.File{}, block, def).Summary)
	case isBlock && len(block.Labels) != labels:
		c.refuse(block.Type.Span, "a dynamic block takes one label, the type of block to generate")
	case def != nil || isBlock:
	case !in.isUnknown(name):
		c.note(block.Type.Span, "%q is written as a block, but JSON will read it as the argument that it is known to be", name)
	case in.path == "" && in.body.Rest == nil:
		c.refuse(block.Type.Span, "a block of type %q is not expected at the top of the file", name)
	default:
		c.note(
			block.Type.Span,
			"no schema describes the block %s%s; if it is really a list of objects, JSON needs each of its fields, if only as null",
			in.path,
			name,
		)
	}
	return c.refusal == nil
}

// block adds a block to a body, and returns the comments that the body must hold for it.
func (c *toJSON) block(out *jsonBody, block *syntax.Block, in scope, leading []string, needsDynamic bool) []string {
	name, def, inside := block.Type.Name, in.block(block.Type.Name), in.enter(block)
	c.doubtSchema(inside, block.Type.Span)
	leading = append(leading, c.comments.trailing(block.Body.Start+1)...)
	parts, lines := c.body(block.Body, inside, leading)
	keys := []string{name}
	for _, label := range block.Labels {
		keys = append(keys, label.Name)
	}
	switch {
	case def != nil && def.IsArgument && needsDynamic:
		// JSON has no block form for this argument except through dynamic, and the two forms do not mix.
		once := &object{}
		once.set("for_each", array{json.Number("0")})
		once.set("iterator", "_")
		once.addBlock([]string{"content"}, withComments(parts, lines), false)
		out.placeFor("dynamic", name).addBlock([]string{"dynamic", name}, once, false)
	case def != nil && def.IsArgument:
		out.last().addBlock(keys, withAllFields(parts[0], def.Body), true)
		return about(name, lines)
	case def == nil && !in.isDynamic(name):
		// It may be a value, in which a comment key would be data.
		out.placeFor(name, name).addBlock(keys, withComments(parts, nil), in.isUnknown(name))
		return about(name, lines)
	case keepsOrder[name] && len(keys) > 1:
		entry := &object{}
		entry.addBlock(keys[1:], withComments(parts, lines), false)
		out.last().addBlock(keys[:1], entry, true)
	default:
		out.placeFor(name, module.GeneratedType(block)).addBlock(keys, withComments(parts, lines), false)
	}
	return nil
}

// keepsOrder lists the block types whose order matters across labels.
var keepsOrder = map[string]bool{"provisioner": true, "run": true}

// withAllFields supplies the nulls that the block form of an object implies.
func withAllFields(value *object, fields *lang.Body) *object {
	for _, name := range slices.Sorted(maps.Keys(fields.Args)) {
		if _, found := value.get(name); !found {
			value.set(name, nil)
		}
	}
	return value
}
