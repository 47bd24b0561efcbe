package parse

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Reading is the meaning of the strings in a JSON argument, at any depth.
type Reading uint8

// The ways to read a JSON string.
const (
	AsTemplate    Reading = iota
	AsExpression          // a bare expression; `${}` is an error
	AsLiteral             // `${` is only text
	AsRequirement         // literal, but bare expressions under the key configuration_aliases
)

// UnknownKey is the count that Guide.Labels gives, with isBlock false, where no schema says
// what a key is. It is read as an argument, but may be repeated as blocks are.
const UnknownKey = -1

// Guide says what the keys of one JSON body mean, which the text alone does not.
// A nil Guide knows no key.
type Guide interface {
	Labels(key string) (count int, isBlock bool)
	// Inside gives the guide for one block's body. provider is the string value of that body's "provider" key, if any.
	Inside(key string, labels []string, provider string) Guide
	Reading(key string) Reading
}

type noGuide struct{}

func (noGuide) Labels(string) (int, bool)             { return UnknownKey, false }
func (noGuide) Inside(string, []string, string) Guide { return nil }
func (noGuide) Reading(string) Reading                { return AsTemplate }

// JSON parses a file in Terraform's JSON syntax. Digests are comparable only under one guide.
func JSON(path, text string, guide Guide) *Result { return readJSON(path, text, guide, false) }

// JSONHeaders is JSON for a file that will be parsed again. Of a resource or data block it keeps only the header and the provider.
func JSONHeaders(path, text string, guide Guide) *Result { return readJSON(path, text, guide, true) }

func readJSON(path, text string, guide Guide, onlyHeaders bool) *Result {
	if refusal, ok := tooLarge(path, text); ok {
		return refused(text, syntax.JSON, refusal)
	}
	start := len(text) - len(strings.TrimPrefix(text, lexical.BOM))
	root, diagnostics := jsontree.Parse(path, text, start)
	isJSON := len(diagnostics) == 0
	if !isJSON {
		if refusal, ok := NotText(path, text); ok {
			return refused(text, syntax.JSON, refusal)
		}
		if refusal, ok := hclInJSONFile(path, text, start); ok {
			return refused(text, syntax.JSON, refusal)
		}
	}
	l := jsonLowerer{path: path, text: text, diagnostics: diagnostics, onlyHeaders: onlyHeaders}
	if start > 0 {
		l.report(diag.Encoding, syntax.Span{End: start}, "a JSON file cannot start with a byte order mark: save it as UTF-8 without one")
	}
	if root.Kind == jsontree.Null {
		l.report(diag.Syntax, root.Span, "expected an object for the file's content, not null")
	}
	body := l.body(&root, guide, "the file's content")
	body.Span = syntax.Span{End: len(text)}
	partial := body.Partial
	for _, block := range body.Blocks {
		// The names in a locals block are declarations too.
		partial = partial || block.Type.Name == "locals" && block.Body.Partial
		if isJSON {
			block.Digest = jsonDigest(text, block)
		}
	}
	return finish(&syntax.File{Path: path, Text: text, Dialect: syntax.JSON, Body: body, Partial: partial}, l.diagnostics)
}

type jsonLowerer struct {
	path, text  string
	diagnostics []diag.Diagnostic
	onlyHeaders bool
}

func (l *jsonLowerer) report(code *diag.Code, span syntax.Span, format string, args ...any) {
	l.diagnostics = append(l.diagnostics, code.At(l.path, span, format, args...))
}

// members returns the keys and values, in turn, of an object or of an array of objects.
func (l *jsonLowerer) members(value *jsontree.Value, what string) (items []jsontree.Value, whole bool) {
	if value.Kind == jsontree.Object || value.Kind == jsontree.Null {
		return value.Items, !value.Broken
	}
	if value.Kind != jsontree.Array {
		l.notObject(value, what)
		return nil, false
	}
	whole = !value.Broken
	for i := range value.Items {
		if element := &value.Items[i]; element.Kind == jsontree.Object {
			items, whole = append(items, element.Items...), whole && !element.Broken
		} else {
			l.notObject(element, what)
			whole = false
		}
	}
	return items, whole
}

func (l *jsonLowerer) notObject(value *jsontree.Value, what string) {
	if value.Kind == jsontree.Bad || value.Broken {
		return
	}
	l.report(diag.Syntax, value.Span, "expected an object for %s, not %s", what, value.Kind)
	if strings.Contains(value.Raw, "${") {
		l.diagnostics[len(l.diagnostics)-1].Detail = `A block cannot come from an interpolation. Use a "dynamic" block to make blocks from a value.`
	}
}

func (l *jsonLowerer) body(value *jsontree.Value, guide Guide, what string) *syntax.Body {
	if guide == nil {
		guide = noGuide{}
	}
	items, whole := l.members(value, what)
	body := &syntax.Body{Span: value.Span, Partial: !whole}
	var arguments []*syntax.Attribute // those that cannot be blocks
	for i := 0; i < len(items); i += 2 {
		key, value := &items[i], &items[i+1]
		name := jsonIdent(key)
		if name.Name == "//" {
			continue
		}
		count, isBlock := guide.Labels(name.Name)
		if count == UnknownKey && holdsDynamic(value) {
			count, isBlock = 0, true
		}
		if isBlock && value.Kind != jsontree.Bad {
			l.blocks(body, guide, blockHeader{blockType: name, missing: count, start: key.Start}, value)
			continue
		}
		mayBeBlock := count == UnknownKey && (value.Kind == jsontree.Array || value.Kind == jsontree.Object || value.Kind == jsontree.Null)
		attribute := &syntax.Attribute{
			Span:  syntax.Span{Start: key.Start, End: value.End},
			Name:  name,
			Value: l.expr(value, guide.Reading(name.Name), mayBeBlock),
		}
		body.Attributes = append(body.Attributes, attribute)
		if !mayBeBlock && value.Kind != jsontree.Bad {
			arguments = append(arguments, attribute)
		}
	}
	l.diagnostics = append(l.diagnostics, duplicates(l.path, arguments)...)
	return body
}

// holdsDynamic reports whether a value has a dynamic block in it. Without a schema, only
// that shows the value to be a block, and only as one does it bring the iterator into scope.
func holdsDynamic(value *jsontree.Value) bool {
	for i := range value.Items {
		if value.Kind == jsontree.Object && i%2 == 1 && value.Items[i-1].Raw == "dynamic" && hasKey(&value.Items[i], "for_each", 1) {
			return true
		}
		if holdsDynamic(&value.Items[i]) {
			return true
		}
	}
	return false
}

// hasKey reports whether a key stands below a number of label levels.
func hasKey(value *jsontree.Value, key string, labels int) bool {
	for i := range value.Items {
		switch item := &value.Items[i]; {
		case value.Kind == jsontree.Array && hasKey(item, key, labels),
			value.Kind == jsontree.Object && labels > 0 && hasKey(item, key, labels-1),
			value.Kind == jsontree.Object && labels == 0 && i%2 == 0 && item.Raw == key:
			return true
		}
	}
	return false
}

// blockHeader is what the keys read so far say about the blocks below them.
type blockHeader struct {
	blockType syntax.Ident
	labels    []syntax.Ident
	missing   int // labels still to be read
	start     int // of the last key
}

func (l *jsonLowerer) blocks(parent *syntax.Body, guide Guide, header blockHeader, value *jsontree.Value) {
	switch {
	case header.missing > 0:
		l.labelLevel(parent, guide, header, value)
	case value.Kind == jsontree.Null:
	case value.Kind == jsontree.Array:
		for i := range value.Items {
			header.start = value.Items[i].Start
			l.block(parent, guide, header, &value.Items[i])
		}
	default:
		l.block(parent, guide, header, value)
	}
}

func (l *jsonLowerer) labelLevel(parent *syntax.Body, guide Guide, header blockHeader, value *jsontree.Value) {
	items, whole := l.members(value, "the labels of the block "+header.blockType.Name)
	parent.Partial = parent.Partial || !whole
	if len(items) == 0 && whole {
		l.report(diag.Syntax, value.Span, "the block %s needs a label here: add a key, or remove this level", header.blockType.Name)
	}
	if len(items) == 0 && len(header.labels) > 0 {
		// Completion needs the labels typed so far.
		l.block(parent, guide, header, &jsontree.Value{Span: syntax.Span{Start: value.End, End: value.End}})
	}
	for i := 0; i < len(items); i += 2 {
		labels := append(slices.Clip(header.labels), jsonIdent(&items[i]))
		l.blocks(parent, guide, blockHeader{header.blockType, labels, header.missing - 1, items[i].Start}, &items[i+1])
	}
}

func (l *jsonLowerer) block(parent *syntax.Body, guide Guide, header blockHeader, value *jsontree.Value) {
	labels := make([]string, len(header.labels)+header.missing)
	for i, label := range header.labels {
		labels[i] = label.Name
	}
	inside := guide.Inside(header.blockType.Name, labels, providerOf(value))
	if name := header.blockType.Name; l.onlyHeaders && value.Kind == jsontree.Object && (name == "resource" || name == "data") {
		value.Items = onlyKey(value.Items, "provider")
	}
	parent.Blocks = append(parent.Blocks, &syntax.Block{
		Span:   syntax.Span{Start: header.start, End: value.End},
		Type:   header.blockType,
		Labels: header.labels,
		Body:   l.body(value, inside, "the block "+header.blockType.Name),
	})
	value.Items = nil // so that the two trees of a large file are never both whole
}

// onlyKey returns one key of an object's items with its value, if it is there.
func onlyKey(items []jsontree.Value, name string) []jsontree.Value {
	for i := 0; i < len(items); i += 2 {
		if jsonIdent(&items[i]).Name == name {
			return items[i : i+2]
		}
	}
	return nil
}

func providerOf(body *jsontree.Value) string {
	for i := 0; body.Kind == jsontree.Array && i < len(body.Items); i++ {
		if provider := providerOf(&body.Items[i]); provider != "" {
			return provider
		}
	}
	for i := 0; body.Kind == jsontree.Object && i < len(body.Items); i += 2 {
		if value := &body.Items[i+1]; value.Kind == jsontree.String && jsonIdent(&body.Items[i]).Name == "provider" {
			return jsonIdent(value).Name
		}
	}
	return ""
}

func jsonIdent(key *jsontree.Value) syntax.Ident {
	name, _ := key.Decode()
	return syntax.Ident{Span: key.Content(), Name: name}
}

func jsonDigest(text string, block *syntax.Block) uint64 {
	var hash maphash.Hash
	hash.SetSeed(digestSeed)
	hash.WriteString(text[block.Start:block.End])
	for _, ident := range append([]syntax.Ident{block.Type}, block.Labels...) {
		var place [8]byte
		binary.LittleEndian.PutUint64(place[:], uint64(block.Start-ident.Start))
		hash.Write(place[:])
		hash.WriteString(text[ident.Start:ident.End])
	}
	return hash.Sum64() | 1
}
