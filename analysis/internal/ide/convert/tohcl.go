package convert

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// ToHCL converts a JSON file. An error is a *Remark.
func ToHCL(in Input) (text string, notes []Remark, err error) {
	// Spaces in place of a byte order mark keep every offset.
	if rest, found := strings.CutPrefix(in.Text, lexical.BOM); found {
		in.Text = strings.Repeat(" ", len(lexical.BOM)) + rest
	}
	c, top := toHCL{converter: converter{Input: in}, comments: map[int][]string{}}, in.scope()
	parsed := parse.JSON(in.Path, in.Text, top)
	for guessBlocks(parsed.File.Body, top) {
		parsed = parse.JSON(in.Path, in.Text, top)
	}
	if c.refuseBroken(parsed.Diagnostics) {
		return "", nil, c.refusal
	}
	root, _ := jsontree.Parse(in.Path, in.Text, 0)
	jsonComments(in.Text, &root, c.comments)
	header, attached := splitComments(c.comments[root.Start], parsed.File.Body)
	header = slices.Concat(in.Header, header)
	c.comment(header)
	if len(header) > 0 && len(ordered(parsed.File.Body)) > 0 {
		c.out.WriteString("\n")
	}
	c.body(parsed.File.Body, top, attached)
	result := parse.Native(in.Path, c.out.String(), nil)
	if len(result.Diagnostics) == 0 {
		result = parse.Native(in.Path, string(hclwrite.Format([]byte(c.out.String()))), nil)
	}
	return c.finish(result)
}

type toHCL struct {
	converter
	comments map[int][]string
	out      strings.Builder
	// depth is the level of indentation, which only heredocs need: hclwrite lays out the rest.
	depth int
	// displaced holds the comments in the current argument's interpolations that lie outside any expression.
	displaced []string
}

// splitComments separates a body's own comment lines from those about one of its names.
func splitComments(lines []string, body *syntax.Body) (own []string, attached map[string][]string) {
	attached = map[string][]string{}
	for _, line := range lines {
		if name, rest, found := strings.Cut(line+" ", ": "); found && (body.Attribute(name) != nil || body.Block(name) != nil) {
			attached[name] = append(attached[name], rest)
		} else {
			own = append(own, line)
		}
	}
	return own, attached
}

func (c *toHCL) comment(lines []string) {
	for _, line := range lines {
		// A rule of hashes stays one.
		line = strings.TrimRight(line, " \t")
		if line != "" && line[0] != '#' {
			line = " " + line
		}
		c.out.WriteString("#" + line + "\n")
	}
}

func (c *toHCL) body(body *syntax.Body, in scope, attached map[string][]string) {
	afterBlock, seen := false, map[string]bool{}
	for i, node := range ordered(body) {
		block, isBlock := node.(*syntax.Block)
		if i > 0 && (isBlock || afterBlock) {
			c.out.WriteString("\n")
		}
		afterBlock = isBlock
		if isBlock {
			c.comment(attached[block.Type.Name])
			delete(attached, block.Type.Name)
			c.block(block, in)
			continue
		}
		attribute := node.(*syntax.Attribute)
		if seen[attribute.Name.Name] {
			c.refuse(attribute.Name.Span, "the argument %q is already set", attribute.Name.Name)
		}
		seen[attribute.Name.Name] = true
		c.attribute(attribute, in, attached[attribute.Name.Name])
	}
}

func (c *toHCL) name(name syntax.Ident) string {
	if !hclsyntax.ValidIdentifier(name.Name) {
		c.refuse(name.Span, "%q is not a name that native syntax can write", name.Name)
	}
	return name.Name
}

func (c *toHCL) block(block *syntax.Block, in scope) {
	if in.guessed[in.path+block.Type.Name] {
		c.noteGuess(block.Type, in, "a block")
	}
	inside := in.enter(block)
	c.doubtSchema(inside, block.Span)
	own, attached := splitComments(c.comments[block.Body.Start], block.Body)
	c.comment(own)
	c.out.WriteString(c.name(block.Type))
	for _, label := range block.Labels {
		c.out.WriteString(" " + quote(label.Name))
	}
	if len(block.Body.Attributes)+len(block.Body.Blocks) == 0 {
		c.out.WriteString(" {}\n")
		return
	}
	c.out.WriteString(" {\n")
	c.depth++
	c.body(block.Body, inside, attached)
	c.depth--
	c.out.WriteString("}\n")
}

func (c *toHCL) noteGuess(name syntax.Ident, in scope, form string) {
	c.note(
		name.Span,
		"no schema says whether %s%s is a block or an argument, so it is written as %s; `tfls schema sync` or --schema would settle it",
		in.path,
		name.Name,
		form,
	)
}

func (c *toHCL) attribute(attribute *syntax.Attribute, in scope, comment []string) {
	name := attribute.Name
	switch unknown := in.isUnknown(name.Name); {
	case unknown && in.path == "":
		c.refuse(name.Span, "a key named %q is not expected at the top of the file", name.Name)
	case unknown && !in.isSettings() && isStructured(attribute.Value):
		c.noteGuess(name, in, "an argument")
	case in.use(name.Name) == lang.Setting && in.module.Flavor == lang.AnyFlavor && strings.Contains(c.source(attribute.Value), "${"):
		c.note(
			attribute.Value.Range(),
			"%q is kept as the plain text that Terraform reads; with --flavor opentofu it is an interpolation",
			name.Name,
		)
	}
	value := c.value(attribute.Value, true)
	c.comment(append(comment, c.displaced...))
	c.displaced = nil
	c.out.WriteString(c.name(name) + " = " + value + "\n")
}
