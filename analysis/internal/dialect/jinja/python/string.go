package python

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// stringMethod calls a method of str with known arguments.
func stringMethod(text, name string, arguments *Arguments) Value {
	args := arguments.Positional
	switch {
	case name == "format":
		return formatMethod(text, arguments)
	case name == "split" || name == "rsplit":
		return split(text, name == "rsplit", arguments)
	case len(arguments.Named.Keys) > 0:
		return Unknown{}
	case len(args) == 0:
		return transform(text, name)
	case name == "replace":
		return replace(text, arguments)
	case name == "zfill" || name == "ljust" || name == "rjust" || name == "center":
		return pad(text, name, arguments)
	case len(args) > 1:
		return Unknown{}
	case name == "join":
		if items, ok := Elements(args[0]); ok {
			return Join(items, text)
		}
	}
	if other, ok := args[0].(string); ok {
		return search(text, name, other)
	}
	if tuple, ok := args[0].(*List); ok && (name == "startswith" || name == "endswith") {
		return slices.ContainsFunc(tuple.Items, func(affix Value) bool { return search(text, name, Str(affix)) == true })
	}
	return Unknown{}
}

func transform(text, name string) Value {
	all := func(is func(rune) bool) bool { return text != "" && strings.TrimLeftFunc(text, is) == "" }
	switch name {
	case "lower":
		return strings.ToLower(text)
	case "upper":
		return strings.ToUpper(strings.ReplaceAll(text, "ß", "SS"))
	case "capitalize":
		return Title(text, func(rune) bool { return false })
	case "title":
		return Title(text, func(r rune) bool { return !unicode.IsLetter(r) })
	case "strip":
		return strings.TrimSpace(text)
	case "lstrip":
		return strings.TrimLeftFunc(text, unicode.IsSpace)
	case "rstrip":
		return strings.TrimRightFunc(text, unicode.IsSpace)
	case "splitlines":
		var lines []string
		for line := range strings.Lines(text) {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
		return stringList(lines)
	case "isdigit", "isdecimal", "isnumeric":
		return all(unicode.IsDigit)
	case "isalpha":
		return all(unicode.IsLetter)
	case "isalnum":
		return all(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	case "isspace":
		return all(unicode.IsSpace)
	case "islower":
		return text == strings.ToLower(text) && text != strings.ToUpper(text)
	case "isupper":
		return text == strings.ToUpper(text) && text != strings.ToLower(text)
	}
	return Unknown{}
}

// Title puts the first character, and each after a separator, in upper case, and the rest in lower case.
func Title(text string, separates func(rune) bool) string {
	startsWord := true
	return strings.Map(func(r rune) rune {
		changed := unicode.ToLower(r)
		if startsWord {
			changed = unicode.ToTitle(r)
		}
		startsWord = separates(r)
		return changed
	}, text)
}

func search(text, name, other string) Value {
	position := func(at int) int64 {
		if at < 0 {
			return -1
		}
		return int64(utf8.RuneCountInString(text[:at]))
	}
	switch name {
	case "startswith":
		return strings.HasPrefix(text, other)
	case "endswith":
		return strings.HasSuffix(text, other)
	case "removeprefix":
		return strings.TrimPrefix(text, other)
	case "removesuffix":
		return strings.TrimSuffix(text, other)
	case "strip":
		return strings.Trim(text, other)
	case "lstrip":
		return strings.TrimLeft(text, other)
	case "rstrip":
		return strings.TrimRight(text, other)
	case "count":
		return int64(strings.Count(text, other))
	case "find", "index":
		return position(strings.Index(text, other))
	case "rfind", "rindex":
		return position(strings.LastIndex(text, other))
	case "partition":
		if before, after, found := strings.Cut(text, other); found {
			return NewTuple(before, other, after)
		}
		return NewTuple(text, "", "")
	}
	return Unknown{}
}

func stringList(texts []string) *List {
	list := &List{Items: make([]Value, len(texts))}
	for i, text := range texts {
		list.Items[i] = text
	}
	return list
}

func split(text string, fromRight bool, arguments *Arguments) Value {
	bound, ok := arguments.Bind([]string{"sep", "maxsplit"}, nil, int64(-1))
	if !ok {
		return Unknown{}
	}
	separator, _ := bound[0].(string)
	most, ok := Integer(bound[1])
	if bound[0] == nil && most < 0 {
		return stringList(strings.Fields(text))
	}
	if !ok || separator == "" {
		return Unknown{}
	}
	parts := strings.Split(text, separator)
	switch extra := int64(len(parts)) - most; {
	case most < 0 || extra <= 1:
		return stringList(parts)
	case fromRight:
		return stringList(append([]string{strings.Join(parts[:extra], separator)}, parts[extra:]...))
	}
	return stringList(strings.SplitN(text, separator, int(most)+1))
}

func replace(text string, arguments *Arguments) Value {
	bound, ok := arguments.Bind([]string{"old", "new", "count"}, int64(-1))
	if !ok {
		return Unknown{}
	}
	old, replacement := Str(bound[0]), Str(bound[1])
	count, ok := Integer(bound[2])
	if !ok || !Fits(int64(strings.Count(text, old)), len(replacement)) {
		return Unknown{}
	}
	return strings.Replace(text, old, replacement, int(count))
}

func pad(text, name string, arguments *Arguments) Value {
	bound, ok := arguments.Bind([]string{"width", "fill"}, " ")
	if !ok {
		return Unknown{}
	}
	width, ok := Integer(bound[0])
	fill := Str(bound[1])
	if !ok || !Fits(width, len(fill)) {
		return Unknown{}
	}
	missing := max(int(max(width, 0))-utf8.RuneCountInString(text), 0)
	before := missing
	switch name {
	case "zfill":
		digits := strings.TrimLeft(text, "+-")
		return text[:len(text)-len(digits)] + strings.Repeat("0", missing) + digits
	case "ljust":
		before = 0
	case "center":
		before = missing/2 + missing&int(width)&1
	}
	return strings.Repeat(fill, before) + text + strings.Repeat(fill, missing-before)
}
