package check

import (
	"maps"
	"slices"
	"strconv"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// bodyChecker checks arguments and nested blocks against their schema.
type bodyChecker struct{ evaluator }

// newFileChecker returns a checker of text that stands outside the module's declarations.
func (c *Checker) newFileChecker(file *syntax.File, facts *Facts) *bodyChecker {
	f := &bodyChecker{evaluator{c, frame{file: file, unit: &unit{}, facts: facts, fuel: limit.LoopPasses}}}
	f.scope = resolve.InFile(c.Module, file)
	if f.scope.Template {
		f.templateVars = unknown
	}
	return f
}

// headerOf is the part of a block that findings about it as a whole are placed on.
func headerOf(block *syntax.Block) syntax.Span {
	last := block.Type.Span
	if n := len(block.Labels); n > 0 {
		last = block.Labels[n-1].Span
	}
	// In JSON the type and the labels may be far apart, and shared among blocks.
	if !block.Covers(last) {
		return syntax.Span{Start: block.Start, End: block.Start + 1}
	}
	if block.Covers(block.Type.Span) && len(block.Labels) > 0 {
		return syntax.Span{Start: block.Start, End: min(last.End+1, block.Body.Start)}
	}
	return last
}

// content checks a body against what it may hold.
func (c *bodyChecker) content(body *syntax.Body, contents *lang.Body, header syntax.Span) {
	if c.isRecording() {
		c.facts.Bodies[body] = contents
	}
	file, mark := c.file, len(c.unit.findings)
	outerRules := c.providerRules
	rules := outerRules.In(contents)
	c.providerRules = rules
	for i, attribute := range body.Attributes {
		if c.enterItem(body, i) {
			c.file = c.fileOf(attribute, file)
			c.attribute(attribute, body, contents)
		}
	}
	for i, block := range body.Blocks {
		if c.enterItem(body, len(body.Attributes)+i) {
			c.file = c.fileOf(block, file)
			c.providerRules = rules.Within(block, contents)
			c.block(block, contents)
		}
	}
	c.file, c.providerRules = file, rules
	c.checkProviderRelations(body, contents, header)
	c.providerRules = outerRules
	switch {
	case c.isInstance() || body.Partial:
	case body.Block("_") == nil:
		c.checkPresence(body, contents, header, c.unit.findings[mark:])
	case contents.Base != nil:
		// The escaping block may hold whatever the provider requires, but none of Terraform's own blocks.
		for _, name := range contents.Limited() {
			c.checkCount(body, name, contents.Blocks[name], header, nil)
		}
	}
}

func (c *frame) fileOf(node syntax.Node, outer *syntax.File) *syntax.File {
	if c.decl == nil {
		return outer
	}
	return c.decl.FileOf(node, outer)
}

func (c *bodyChecker) attribute(attribute *syntax.Attribute, body *syntax.Body, contents *lang.Body) {
	name := attribute.Name
	arg, definer := contents.Arg(name.Name)
	block, _ := contents.Block(name.Name)
	switch {
	case arg != nil && c.Module.Lacks(arg.Releases):
		c.report(diag.UnknownArgument, name.Span, "%s", c.Module.Unavailable("the argument "+strconv.Quote(name.Name), arg.Releases))
	case arg != nil:
	case contents.Rest != nil && block == nil:
		arg, definer = contents.Rest, contents
	default:
		if !isBad(attribute.Value) || !body.Partial {
			c.unknownArgument(name, contents, block != nil)
		}
		c.peekInto(attribute.Value)
		return
	}
	if c.isRecording() {
		c.facts.Args[attribute] = arg
	}
	source := definer.Source
	if definer.Base != nil {
		source = nil
	}
	if !c.belongsToHead(attribute, body, arg) {
		c.argument(attribute, body, arg, source)
	}
}

// peekInto types an expression that Terraform would never evaluate, for what it refers to.
func (c *evaluator) peekInto(expr syntax.Expr) {
	mark := len(c.unit.findings)
	// In a 0.11 module the argument may well be right, and only today's schema lack it.
	c.eval(expr)
	if !c.Module.Legacy {
		c.discardSince(mark)
	}
}

func (c *bodyChecker) belongsToHead(attribute *syntax.Attribute, body *syntax.Body, arg *lang.Arg) bool {
	if arg.Use == lang.Repetition || arg.Use == lang.TypeExpr {
		return true
	}
	if c.decl == nil || body != c.decl.Body {
		return false
	}
	return c.decl.Kind == module.Variable && attribute.Name.Name == "default" || c.decl.Kind == module.Output && attribute.Name.Name == "value"
}

func (c *bodyChecker) unknownArgument(name syntax.Ident, contents *lang.Body, isBlock bool) {
	f := c.report(diag.UnknownArgument, name.Span, "an argument named %q is not expected here", name.Name)
	near := name.Name
	if isBlock {
		f.explain("It is a block, which is written without the equals sign.")
	} else if !c.mayCompare(0) {
		near = ""
	} else {
		// Unlike Args, these include the inputs of a called module.
		candidates := contents.ArgNames()
		c.compared += len(candidates)
		if c.file.Dialect == syntax.JSON {
			candidates = append(candidates, contents.BlockNames()...)
		}
		near = f.suggestMember(name, candidates)
	}
	c.weighUnknown(f, contents, name.Name, near)
}

// weighUnknown allows for a name that another release of the provider or of Terraform may know.
// Near is the name itself if it is a block written as an argument, or the reverse.
func (c *bodyChecker) weighUnknown(f *finding, contents *lang.Body, written, near string) {
	f.meant = near
	switch {
	case contents.Source == nil:
	case near == written:
		f.basedOn(contents.Source, constraint)
	default:
		f.basedOnAbsence(contents.Source.Member(written), written, near)
	}
	// A provider's nested blocks and a module's inputs do not change with Terraform's version.
	if c.Module.Newer && (contents.Source == nil || contents.Base != nil) {
		f.demote()
		if near == "" {
			f.withdraw()
		}
	}
}

func (c *bodyChecker) block(block *syntax.Block, contents *lang.Body) {
	if block.Type.Name == "dynamic" && contents.Dynamic {
		c.dynamic(block, contents)
		return
	}
	def := c.blockType(block.Type, contents)
	switch {
	case def == nil:
		c.opaque(block, contents)
	case len(block.Labels) != len(def.Labels):
		if !block.Body.Partial {
			wrong := module.WrongLabels(c.file, block, def)
			c.report(wrong.Code, wrong.Span, "%s", wrong.Summary)
		}
	case c.inTestFile() && c.testBlock(block, def):
	case def.Provided:
		// A check's data source is a declaration of its own.
	default:
		c.nested(block, def)
	}
}

// blockType finds the definition of a nested block, and reports one that is not expected.
func (c *bodyChecker) blockType(name syntax.Ident, contents *lang.Body) *lang.Block {
	def, _ := contents.Block(name.Name)
	switch {
	case def != nil && c.Module.Lacks(def.Releases):
		c.report(diag.UnknownBlock, name.Span, "%s", c.Module.Unavailable("the "+name.Name+" block here", def.Releases))
	case def != nil && def.Deprecated:
		c.reportIfReached(diag.Deprecated, name.Span, "the block %q is deprecated", name.Name).basedOnDeprecation(contents.Source.Member(name.Name))
	case def == nil && !contents.Open:
		f := c.report(diag.UnknownBlock, name.Span, "a block of type %q is not expected here", name.Name)
		near := name.Name
		if arg, _ := contents.Arg(name.Name); arg != nil {
			f.explain("It is an argument, which is written with an equals sign.")
		} else {
			near = f.Suggest(name, contents.BlockNames())
		}
		c.weighUnknown(f, contents, name.Name, near)
	}
	return def
}

// opaque types what is in a block of unknown type. Its faults count only if the block may be right.
func (c *bodyChecker) opaque(block *syntax.Block, outer *lang.Body) {
	mark := len(c.unit.findings)
	contents := lang.Unknown
	if outer.Open && outer.Rest != nil {
		contents = &lang.Body{Rest: outer.Rest, Open: true, Dynamic: outer.Dynamic}
	}
	c.content(block.Body, contents, block.Type.Span)
	if !outer.Open && !c.Module.Legacy {
		c.discardSince(mark)
	}
}

func (c *bodyChecker) nested(block *syntax.Block, def *lang.Block) {
	if label := block.Label(0); def.Variants != nil && def.Variants[label] == nil && !c.Module.Newer {
		f := c.report(diag.UnknownType, block.Labels[0].Span, "there is no %s of type %q", block.Type.Name, label)
		near := f.Suggest(block.Labels[0], slices.Collect(maps.Keys(def.Variants)))
		if near == "" && block.Type.Name == "provisioner" && !slices.Contains(lang.RemovedProvisioners, label) {
			f.explain("This works only where a plugin of that name is installed.").demote()
		}
	}
	outer := c.place
	c.unstored = c.unstored || def.Ephemeral
	if def.Self {
		c.scope.EnterSelf(block, c.self)
		// These run after the resource is created, if they run at all.
		c.level++
	}
	c.content(block.Body, c.Module.Contents(def, block.Label(0), nil), headerOf(block))
	c.place = outer
}

func (c *bodyChecker) dynamic(block *syntax.Block, outer *lang.Body) {
	if len(block.Labels) != 1 {
		if !block.Body.Partial {
			c.report(diag.InvalidLabel, block.Type.Span, "a dynamic block takes one label, the type of block to generate")
		}
		return
	}
	label, generated := block.Labels[0], lang.Unknown
	if def := c.blockType(label, outer); def != nil {
		if _, definer := outer.Block(label.Name); definer.Base != nil {
			c.report(diag.UnknownBlock, label.Span, "a %s block cannot be generated by dynamic", label.Name)
		} else {
			generated = def.Body
		}
	}
	collection := failed
	if attribute := block.Body.Attribute("for_each"); attribute != nil {
		collection = c.collection(attribute.Value)
		c.checkFallbackOfForEach(attribute.Value)
	}
	contents, mark := lang.Dynamic(generated), len(c.unit.findings)
	c.iterate(collection, maxBlockElements, func(entry types.Entry) {
		if !c.isInstance() || c.level == 0 {
			c.bind(resolve.Iterator(block), entryObject(entry))
			c.content(block.Body, contents, headerOf(block))
		}
	})
	if c.isSkipped(collection) {
		c.demoteInEmptyDynamic(mark, block)
	}
}

// checkPresence checks required arguments and the number of each nested block.
// One that a finding already names, as a suggestion, is the same mistake.
func (c *bodyChecker) checkPresence(body *syntax.Body, contents *lang.Body, header syntax.Span, earlier []finding) {
	named := func(name string) bool {
		return slices.ContainsFunc(earlier, func(f finding) bool { return f.meant == name && !f.withdrawn })
	}
	written := body
	if c.decl != nil && body == c.decl.Body {
		if c.decl.Shadowed {
			return
		}
		// An override cannot supply a required argument.
		written = c.decl.Block.Body
	}
	for part := contents; part != nil; part = part.Base {
		var missing []string
		for _, name := range part.Required() {
			if !contents.Lenient && written.Attribute(name) == nil && !hasBlock(body, name) && !named(name) {
				missing = append(missing, name)
			}
		}
		source := part.Source
		if part.Base != nil {
			source = nil
		}
		if len(missing) > 0 && source.Marks()&types.Inexact != 0 && hasUnknownName(body, contents) && !anyError(earlier) {
			// The block is written for another version, in which an argument had another name.
			missing = nil
		}
		for _, name := range missing {
			c.report(diag.MissingArgument, header, "the argument %q is required", name).basedOn(source, constraint)
		}
		for _, name := range part.Limited() {
			if !named(name) {
				c.checkCount(body, name, part.Blocks[name], header, source)
			}
		}
	}
}

func anyError(findings []finding) bool {
	return slices.ContainsFunc(findings, func(f finding) bool { return f.isError() })
}

func hasUnknownName(body *syntax.Body, contents *lang.Body) bool {
	return slices.ContainsFunc(body.Attributes, func(attribute *syntax.Attribute) bool {
		arg, _ := contents.Arg(attribute.Name.Name)
		return arg == nil
	})
}

func hasBlock(body *syntax.Body, name string) bool {
	return slices.ContainsFunc(body.Blocks, func(b *syntax.Block) bool { return b.Type.Name == name || isDynamic(b, name) })
}

func isDynamic(block *syntax.Block, name string) bool {
	return block.Type.Name == "dynamic" && block.Label(0) == name
}

func (c *bodyChecker) checkCount(body *syntax.Body, name string, def *lang.Block, header syntax.Span, source *lang.Source) {
	count := 0
	for _, block := range body.Blocks {
		if block.Type.Name != name {
			continue
		}
		count++
		if count == def.Max+1 && def.Max > 0 {
			file := c.file
			c.file = c.fileOf(block, file)
			c.report(diag.BlockCount, headerOf(block), "too many %q blocks: at most %d allowed", name, def.Max).basedOn(source, constraint)
			c.file = file
		}
	}
	// A caller, or the provider's defaults, may stand in for a provider block that is left empty.
	isProxy := c.decl != nil && c.decl.Kind == module.ProviderConfig && !c.Module.Root
	if count < def.Min && !isProxy && !slices.ContainsFunc(body.Blocks, func(b *syntax.Block) bool { return isDynamic(b, name) }) {
		f := c.report(diag.BlockCount, header, "too few %q blocks: at least %d required", name, def.Min)
		f.Wanted = name
		f.basedOn(source, constraint)
	}
}
