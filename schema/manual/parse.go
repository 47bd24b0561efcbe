package manual

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// patterns match the lines of a page. Pages are written by hand, and are often not the Markdown that their
// authors meant: lists nest by accident and continue without indentation. So they are read line by line.
var patterns = sync.OnceValue(func() (p struct{ heading, item, code, anchor, note, flags, pointer, introduces *regexp.Regexp }) {
	const name = "\\**`[A-Za-z0-9_.#*/\\[\\]]+`\\**"
	p.heading = regexp.MustCompile(`^(#{1,6}) +(.*)`)
	p.item = regexp.MustCompile(`^(\s*)[*+-] +(?:<a [^>]*>\s*(?:</a>)?\s*)?\[?(` + name + `(?:(?:,| and| or| ?/) ?` + name + `)*)(?:\]\([^)]*\))?(?:</a>)?\s*[-–—:]*\s*(.*)`)
	p.code = regexp.MustCompile("`([^`]+)`")
	p.anchor = regexp.MustCompile(`<a +(?:name|id) *= *"([^"]+)"`)
	p.note = regexp.MustCompile(`^(?:[-~!]>|>)\s*|^\*\*(?i:note|warning)`)
	p.flags = regexp.MustCompile(`^\((?:(?:Required|Optional|Computed|Output|Sensitive|String|Number|Boolean|Dynamic|string|int|bool|` +
		`(?:Block|Attributes|List|Set|Map|Object)[A-Za-z ]*|M(?:in|ax): \d+)(?:, )?)+\)[\s:.-]*`)
	p.pointer = regexp.MustCompile(`\(see \[below for nested schema\]\([^)]*\)\)|Structure is \[?documented (?:below|above)(?:\]\([^)]*\))?\.?`)
	p.introduces = regexp.MustCompile(`(?i):\s*$|\b(?:supports?|exports?|contains?|accepts?|following)\b`)
	return p
})

// parser holds the place in a page.
type parser struct {
	page     *Page
	headings []*scope // the subheadings around the line, outermost first
	scope    *scope   // nil for the top of the type
	anchor   string   // that stood on the line before
	open     []*entry // the list items that the next line may continue, outermost first

	isPastIntro, isSkipped, isExported, isAfterBlank bool
}

func parse(text string) *Page {
	p := parser{page: &Page{entries: map[string][]*entry{}}}
	text = strings.TrimLeft(strings.ReplaceAll(text, "\r\n", "\n"), "\ufeff\n")
	if rest, hasFrontMatter := strings.CutPrefix(text, "---\n"); hasFrontMatter {
		_, text, _ = strings.Cut(rest, "\n---")
	}
	isInCode := false
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(strings.TrimSpace(line), "```") && strings.Count(line, "```") == 1 {
			isInCode = !isInCode
		} else if !isInCode {
			p.read(strings.TrimRight(line, " \t"))
			p.isAfterBlank = strings.TrimSpace(line) == ""
		}
	}
	return p.page
}

func (p *parser) read(line string) {
	if heading := patterns().heading.FindStringSubmatch(line); heading != nil {
		p.readHeading(len(heading[1]), heading[2])
		return
	}
	item := patterns().item.FindStringSubmatch(line)
	switch {
	case line == "" || p.isSkipped:
	case !p.isPastIntro:
		p.readIntro(line)
	case item != nil:
		p.readItem(len(item[1]), item[2], item[3], line)
	case strings.Trim(line, "- ") == "":
		p.open = nil
	case patterns().note.MatchString(line):
		p.extend(strings.TrimLeft(line, "-~!> "))
	case len(p.open) > 0 && (line[0] == ' ' || line[0] == '\t' || !p.isAfterBlank && !introducesBlock(line)):
		p.extend(line)
	default:
		p.readParagraph(line)
	}
}

// readIntro keeps the first paragraph of prose.
func (p *parser) readIntro(line string) {
	switch isProse := !patterns().note.MatchString(line) && !strings.HasPrefix(strings.TrimSpace(line), "<"); {
	case p.page.Summary == "" && isProse && p.isAfterBlank:
		p.page.Summary = line
	case p.page.Summary != "" && p.isAfterBlank:
		p.isSkipped = true
	case p.page.Summary != "" && len(p.page.Summary) < maxParagraphBytes:
		p.page.Summary += "\n" + line
	}
}

func (p *parser) readHeading(level int, title string) {
	words := strings.ToLower(title)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(words, part) })
	}
	named := newScope(title, p.anchor)
	named.level, p.anchor, p.open = level, "", nil
	if level == 1 && !p.isPastIntro {
		p.isAfterBlank = true
		return
	}
	p.headings = slices.DeleteFunc(p.headings, func(outer *scope) bool { return outer.level >= level })
	switch {
	case level <= 2 && has("example", "import") && !has("`"):
		p.isSkipped = true
	case named.words == "":
		// It names no block, as in "Argument Reference" or "Read-Only".
		p.isSkipped = p.isSkipped && level > 2 && !has("argument", "attribute")
		if len(p.headings) == 0 || level <= 2 {
			p.isExported = has("attribute", "read-only") && !has("argument")
		}
	default:
		p.isSkipped = p.isSkipped && level > 2
		named.outer = slices.Clone(p.headings)
		p.headings = append(p.headings, named)
	}
	p.isPastIntro = true
	p.returnToHeading()
}

func (p *parser) returnToHeading() {
	p.scope = nil
	if len(p.headings) > 0 {
		p.scope = p.headings[len(p.headings)-1]
	}
}

func introducesBlock(line string) bool {
	return strings.HasSuffix(line, ":") && strings.Contains(line, "`") && strings.Contains(line, " block")
}

// isCondition reports whether a sentence names a value, and no block: "If `mode` is set, the following is valid too:".
func isCondition(line string) bool {
	beforeName, _, _ := strings.Cut(strings.ToLower(line), "`")
	return !strings.Contains(line, "` block") && slices.ContainsFunc(strings.Fields(beforeName), func(word string) bool {
		return word == "if" || word == "when"
	})
}

// readParagraph follows sentences such as "The `rule` block supports:" and "The following arguments are optional:".
func (p *parser) readParagraph(line string) {
	p.open = nil
	if anchor := patterns().anchor.FindStringSubmatch(line); anchor != nil {
		p.anchor = anchor[1]
	}
	if !patterns().introduces.MatchString(line) {
		return
	}
	named := newScope(line, p.anchor)
	p.anchor = ""
	switch {
	case isCondition(line): // it adds to the block at hand
	case len(named.paths) > 0 || named.words != "" && strings.Contains(line, " block"):
		named.outer = slices.Clone(p.headings)
		p.scope = named
	case named.words == "":
		p.returnToHeading()
	}
}

func (p *parser) readItem(indent int, names, text, line string) {
	// One space before a bullet is a slip, and nests nothing.
	p.open = slices.DeleteFunc(p.open, func(outer *entry) bool { return outer.indent+1 >= indent })
	p.extend(line) // it may be one of the outer item's values, and no argument
	item := &entry{scope: p.scope, indent: indent, isExported: p.isExported, text: text}
	if len(p.open) > 0 {
		item.scope = &scope{paths: p.open[len(p.open)-1].paths}
		if p.scope != nil {
			item.scope.outer = []*scope{p.scope}
		}
	}
	item.paths = pathsIn(names)
	for _, path := range item.paths {
		if len(path) > 1 {
			item.scope = &scope{paths: [][]string{path[:len(path)-1]}}
		}
		name := path[len(path)-1]
		p.page.entries[name] = append(p.page.entries[name], item)
	}
	p.open = append(p.open, item)
}

// extend adds a line to the open items.
func (p *parser) extend(line string) {
	for _, item := range p.open {
		if len(item.text) > maxParagraphBytes {
			continue
		}
		if p.isAfterBlank {
			item.text += "\n"
		}
		item.text += "\n" + strings.TrimSpace(line)
	}
}

// pathsIn returns the names in backquotes, such as `rule.0.port` and `member/members`, each split into its steps.
func pathsIn(text string) (paths [][]string) {
	for _, code := range patterns().code.FindAllStringSubmatch(text, -1) {
		for alternative := range strings.SplitSeq(code[1], "/") {
			steps := strings.FieldsFunc(alternative, func(r rune) bool { return strings.ContainsRune(".[]#* ", r) })
			steps = slices.DeleteFunc(steps, func(step string) bool { return strings.Trim(step, "0123456789") == "" })
			if len(steps) > 0 {
				paths = append(paths, steps)
			}
		}
	}
	return paths
}
