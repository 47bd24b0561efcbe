package identity

import (
	"embed"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Each file is the table of one provider. Names in it lack the provider's prefix. Its rows are:
//
//	forms id arn name        attributes that identify each object, in the form of that name
//	forms-of-all arn name    those whose form is certain for the types that are not listed too
//	suffixes id arn name     an argument such as subnet_id takes that form of the object that it names
//	loose-suffixes url -     with these, or for - with none, it takes any form of that object
//
//	lb,alb (load_balancer) id=arn    an object: its types, its nouns in any type's arguments, and its other attributes.
//	                                 After = stands a form, a kind such as vpc.id, or - for no kind.
//	                                 An object that is no type, such as ~principal.guid, starts with a tilde.
//	data.kms_alias id=arn            attributes that differ in the data source
//	db_instance<5 id=name            attributes that differ before a major version
//	+s3_bucket_acl bucket=…          attributes of a type that is no object itself
//
//	role,roles @iam_* : iam_role.name    arguments, any patterns for their types, and the kinds that they take.
//	                                     The first row that applies counts. It may list no kind.
//
//go:embed *.txt
var files embed.FS

const noSuffix = "-"

type table struct {
	prefix                  string
	forms, formsOfAll       []string
	suffixes, looseSuffixes []string
	objects                 map[string]string // by each of its types
	nouns                   map[string]string
	attributes              map[string][]attributeRow // by type and name, the last row first
	arguments               map[string][]argumentRow  // by name, with any block before it
}

type attributeRow struct {
	kind     Kind
	dataOnly bool
	before   int // a major version, or 0
}

type argumentRow struct {
	types  []string // patterns; none for all
	wanted Wanted
}

func (r argumentRow) appliesTo(typeName string) bool {
	return len(r.types) == 0 || slices.ContainsFunc(r.types, func(pattern string) bool {
		matched, _ := path.Match(pattern, typeName) // a test holds that each pattern matches a type
		return matched
	})
}

var tables = map[string]func() *table{"aws": lazily("aws"), "azurerm": lazily("azurerm"), "google": lazily("google")}

func tableFor(typeName string) *table {
	provider, _, _ := strings.Cut(typeName, "_")
	if load := tables[provider]; load != nil {
		return load()
	}
	return nil
}

func (t *table) attribute(m Member) (kind Kind, listed bool) {
	for _, row := range t.attributes[m.Type+"."+m.Name] {
		if (m.IsData || !row.dataOnly) && (row.before == 0 || m.Major > 0 && m.Major < row.before) {
			return row.kind, true
		}
	}
	return "", false
}

func lazily(provider string) func() *table {
	return sync.OnceValue(func() *table {
		text, _ := files.ReadFile(provider + ".txt") // it is embedded
		t := &table{
			prefix: provider + "_", objects: map[string]string{}, nouns: map[string]string{},
			attributes: map[string][]attributeRow{}, arguments: map[string][]argumentRow{},
		}
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, "#")
			t.addRow(strings.Fields(line))
		}
		return t
	})
}

func (t *table) addRow(words []string) {
	colon := slices.Index(words, ":")
	switch {
	case len(words) == 0:
	case words[0] == "forms":
		t.forms = words[1:]
	case words[0] == "forms-of-all":
		t.formsOfAll = words[1:]
	case words[0] == "suffixes":
		t.suffixes = words[1:]
	case words[0] == "loose-suffixes":
		t.looseSuffixes = words[1:]
	case colon >= 0:
		t.addArguments(words[:colon], words[colon+1:])
	default:
		t.addObject(words[0], words[1:])
	}
}

func (t *table) addArguments(head, kinds []string) {
	var row argumentRow
	for _, pattern := range head[1:] {
		row.types = append(row.types, t.prefix+strings.TrimPrefix(pattern, "@"))
	}
	for _, kind := range kinds {
		row.wanted = append(row.wanted, t.kind("", kind))
	}
	for name := range strings.SplitSeq(head[0], ",") {
		t.arguments[name] = append(t.arguments[name], row)
	}
}

func (t *table) addObject(head string, words []string) {
	head, isPart := strings.CutPrefix(head, "+")
	head, dataOnly := strings.CutPrefix(head, "data.")
	head, major, _ := strings.Cut(head, "<")
	before, _ := strconv.Atoi(major) // 0 if there is none
	names := strings.Split(head, ",")
	object := t.prefix + names[0]
	for _, name := range names {
		if !isPart && !dataOnly && before == 0 {
			t.objects[t.prefix+name] = object
		}
		for _, word := range words {
			attribute, kind, isAttribute := strings.Cut(word, "=")
			if !isAttribute {
				t.nouns[strings.Trim(word, "()")] = object
				continue
			}
			key := t.prefix + name + "." + attribute
			t.attributes[key] = slices.Insert(t.attributes[key], 0, attributeRow{t.kind(object, kind), dataOnly, before})
		}
	}
}

// kind reads a kind, or a form of an object.
func (t *table) kind(object, text string) Kind {
	switch {
	case text == "-":
		return ""
	case !strings.Contains(text, "."):
		return kindOf(object, text)
	case strings.HasPrefix(text, anyPart) || strings.HasPrefix(text, "."):
		return Kind(text)
	case strings.HasPrefix(text, "~"): // no type stands for it
		return Kind(text[1:])
	}
	return Kind(t.prefix + text)
}
