package parse

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// refused is the result for a file of which nothing can be read.
func refused(text string, dialect syntax.Dialect, refusal diag.Diagnostic) *Result {
	body := &syntax.Body{Span: syntax.Span{End: len(text)}, Partial: true}
	return &Result{
		File:        &syntax.File{Path: refusal.Path, Text: text, Dialect: dialect, Body: body, Partial: true},
		Diagnostics: []diag.Diagnostic{refusal},
	}
}

func tooLarge(path, text string) (diag.Diagnostic, bool) {
	if len(text) <= limit.FileSize {
		return diag.Diagnostic{}, false
	}
	return diag.Limit.At(path, syntax.Span{}, "the file is larger than the limit of %d MiB", limit.FileSize>>20), true
}

// encryptionMarks are the first bytes of the files that each tool has encrypted.
var encryptionMarks = []struct{ prefix, tool string }{
	{"\x00GITCRYPT\x00", "git-crypt"},
	{"$ANSIBLE_VAULT;", "Ansible Vault"},
	{"U2FsdGVkX1", "transcrypt"},
}

// NotText explains a file that does not parse because it is encrypted, UTF-16 or binary.
// Only such a file may be asked about, as HCL allows any byte in a comment.
func NotText(path, text string) (diag.Diagnostic, bool) {
	for _, mark := range encryptionMarks {
		if strings.HasPrefix(text, mark.prefix) {
			return diag.EncryptedFile.At(path, syntax.Span{}, "the file is encrypted with %s, so it is not checked", mark.tool), true
		}
	}
	switch {
	case isUTF16(text):
		return diag.Encoding.At(path, syntax.Span{}, "the file is encoded as UTF-16: save it as UTF-8"), true
	case strings.IndexByte(text, 0) >= 0:
		return diag.Encoding.At(path, syntax.Span{}, "the file holds binary data, not text"), true
	}
	return diag.Diagnostic{}, false
}

func isUTF16(text string) bool {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return true
	}
	// Mostly ASCII, so one byte of most pairs is zero, and always the same one.
	var zeros [2]int
	sample := text[:min(len(text), 512)]
	for i := range len(sample) {
		if sample[i] == 0 {
			zeros[i%2]++
		}
	}
	return max(zeros[0], zeros[1]) > len(sample)/4 && min(zeros[0], zeros[1]) <= len(sample)/64 && len(sample) > 1
}

// NotUTF8 reports the first byte that is not UTF-8.
func NotUTF8(path, text string) (diag.Diagnostic, bool) {
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			return diag.Encoding.At(path, syntax.Span{Start: at, End: at + 1}, lexical.NotUTF8, text[at]), true
		}
	}
	return diag.Diagnostic{}, false
}

func jsonInHCLFile(path, text string, start int) (diag.Diagnostic, bool) {
	rest := strings.TrimLeft(text[start:], " \t\r\n")
	at := len(text) - len(rest)
	inside, isObject := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(rest, "["), " \t\r\n"), "{")
	inside = strings.TrimSpace(inside)
	if !isObject || !strings.HasPrefix(inside, `"`) && inside != "}" {
		return diag.Diagnostic{}, false
	}
	refusal := diag.JSONInHCLFile.At(path, syntax.Span{Start: at, End: at + 1}, "this file holds JSON, but its name makes it HCL")
	refusal.Detail = "Rename it to " + strings.TrimSuffix(filepath.Base(path), ".hcl") + ".json, or rewrite it in HCL."
	return refusal, true
}

func hclInJSONFile(path, text string, start int) (diag.Diagnostic, bool) {
	at := lexical.SkipTrivia(text, start)
	if !lexical.StartsBlock(text[at:]) && !lexical.StartsArgument(text[at:]) {
		return diag.Diagnostic{}, false
	}
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	if strings.HasSuffix(name, "test") {
		name += ".hcl"
	}
	refusal := diag.HCLInJSONFile.At(
		path,
		syntax.Span{Start: at, End: lexical.NameEnd(text, at)},
		"this file holds HCL, but its name makes it JSON",
	)
	refusal.Detail = "Rename it to " + name + ", or rewrite it in JSON."
	return refusal, true
}
