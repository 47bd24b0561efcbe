package parse

import (
	"strings"
	"testing"

	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

func parseNative(text string) *Result   { return Native("main.tf", text, nil) }
func parseTemplate(text string) *Result { return Template("t.tftpl", text) }

func utf16(text string, bigEndian bool) string {
	var encoded []byte
	for _, r := range text {
		if bigEndian {
			encoded = append(encoded, byte(r>>8), byte(r))
		} else {
			encoded = append(encoded, byte(r), byte(r>>8))
		}
	}
	return string(encoded)
}

func TestOneMessageNamesTheCause(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00\xff\xfe"
	for name, c := range map[string]struct {
		parse           func(string) *Result
		text, at, cause string
	}{
		"UTF-16":              {parseNative, utf16("\ufeff"+sample, false), "encoding:1", "UTF-16"},
		"UTF-16 without BOM":  {parseNative, utf16(sample, false), "encoding:1", "UTF-16"},
		"UTF-16 big-endian":   {parseNative, utf16(sample, true), "encoding:1", "UTF-16"},
		"UTF-16 JSON":         {parseJSON, utf16(jsonSample, false), "encoding:1", "UTF-16"},
		"UTF-16 template":     {parseTemplate, utf16("\ufeffa ${b}", false), "encoding:1", "UTF-16"},
		"binary":              {parseNative, png, "encoding:1", "binary"},
		"binary JSON":         {parseJSON, png, "encoding:1", "binary"},
		"binary template":     {parseTemplate, png, "encoding:1", "binary"},
		"Latin-1":             {parseNative, "# caf\xe9\na = \"caf\xe9\"\nb = \"\xfcber\"\n", "encoding:2", "Latin-1"},
		"Latin-1 name":        {parseNative, "r {\n  gr\xfcn = 1\n}\n", "encoding:2", "Latin-1"},
		"Latin-1 heredoc":     {parseNative, "a = <<E\ncaf\xe9\nE\n", "encoding:2", "Latin-1"},
		"Latin-1 template":    {parseTemplate, "a\ncaf\xe9", "encoding:2", "Latin-1"},
		"JSON saved as HCL":   {parseNative, jsonSample, "json-in-hcl-file:1", "main.tf.json"},
		"JSON array as HCL":   {parseNative, "\n[ {\"a\": 1} ]", "json-in-hcl-file:2", "main.tf.json"},
		"HCL saved as JSON":   {parseJSON, sample, "hcl-in-json-file:2", "main.tf,"},
		"variables as JSON":   {parseJSON, "a = 1\n", "hcl-in-json-file:1", "main.tf,"},
		"too large":           {parseNative, strings.Repeat(" ", limit.FileSize+1), "limit:1", "MiB"},
		"comments hold bytes": {parseNative, "# caf\xe9 \x00\nr {\n  /* \xff */\n}\n", "", ""},
		"JSON takes Latin-1":  {parseJSON, "{\"a\": \"caf\xe9 ${b}\"}", "", ""},
	} {
		result := c.parse(c.text)
		checkSpans(t, result)
		if faults(result) != c.at || c.at != "" && !strings.Contains(result.Diagnostics[0].Summary+result.Diagnostics[0].Detail, c.cause) {
			t.Errorf("%s: got %s %q", name, faults(result), messages(result.Diagnostics))
		}
	}
}

func TestLimitsRefuseOnlyTheItem(t *testing.T) {
	const n = 200_000
	nest := func(opener, inner, closer string) string {
		return strings.Repeat(opener, n) + inner + strings.Repeat(closer, n)
	}
	for name, item := range map[string]string{
		"parentheses":      "x = " + nest("(", "1", ")"),
		"unclosed":         "x = " + nest("[", "", ""),
		"objects":          "x = " + nest("{a=", "1", "}"),
		"calls":            "x = " + nest("f(", "1", ")"),
		"templates":        "x = " + nest(`"${`, "1", `}"`),
		"directives":       `x = "` + nest("%{if a}", "", "%{endif}") + `"`,
		"negations":        "x = " + nest("!", "a", ""),
		"conditionals":     "x = " + nest("a ? b : ", "c", ""),
		"splats":           "x = " + nest("", "a", "[*]"),
		"operators":        "x = " + nest("1+", "1", ""),
		"accesses":         "x = " + nest("", "a", ".b"),
		"namespaces":       "x = " + nest("a::", "f()", ""),
		"chains in chains": "x = ((a" + strings.Repeat(strings.Repeat(".b", limit.Chain/2)+")", 2) + ".c",
		"blocks":           nest("b{ ", "", "}"),
		"digits":           "x = " + nest("1", "", ""),
		"exponent":         "x = 1e10000000",
		"tiny":             `x = a["${1e-99999999999999999999}"]`,
	} {
		result := parseNative("r {\n  " + item + "\n}\nv \"n\" {}\n")
		if blocks := result.File.Body.Blocks; faults(result) != "limit:2" || blocks[len(blocks)-1].Label(0) != "n" {
			t.Errorf("%s: got %s %q", name, faults(result), messages(result.Diagnostics))
		}
	}
	for name, value := range map[string]string{
		"arrays": nest("[", "", "]"), "template": `"${` + nest("(", "1", ")") + `}"`, "exponent": "1e99999",
	} {
		result := parseJSON(`{"x": ` + value + `, "y": 1}`)
		if faults(result) != "limit:1" || result.File.Body.Attribute("y") == nil {
			t.Errorf("JSON %s: got %s %q", name, faults(result), messages(result.Diagnostics))
		}
	}
}

func TestLargeButSoundText(t *testing.T) {
	const lines = 200_000
	result := parseNative("x = <<E\n" + strings.Repeat("$a\n", lines) + "E\ny = [" + strings.Repeat("a.b + 1,\n", lines/10) + "]\n" +
		"z = " + strings.Repeat("(", limit.Nesting-1) + "1" + strings.Repeat(")", limit.Nesting-1))
	if text, _ := syntax.StringOf(result.File.Body.Attributes[0].Value); len(result.Diagnostics) > 0 || len(text) != 3*lines {
		t.Errorf("got %d bytes and %q", len(text), messages(result.Diagnostics))
	}
}

func TestErrorsAreBounded(t *testing.T) {
	for _, line := range []string{"r \"a\" {\n", "x = <<E\n", "x = (\n", "}\n", "/*\n", "\"\n", "x = 1\n"} {
		if result := parseNative(strings.Repeat(line, 20_000)); len(result.Diagnostics) == 0 || len(result.Diagnostics) > limit.SyntaxErrors+1 {
			t.Errorf("%q: got %d diagnostics", line, len(result.Diagnostics))
		}
	}
}
