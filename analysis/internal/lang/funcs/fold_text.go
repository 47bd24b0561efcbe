package funcs

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfls/analysis/internal/limit"
)

func mapText(change func(string) string) folder {
	return func(args []cty.Value) (cty.Value, error) { return cty.StringVal(change(args[0].AsString())), nil }
}

func testText(test func(text, part string) bool) folder {
	return func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}
}

func digest(start func() hash.Hash, encode func([]byte) string) folder {
	return mapText(func(text string) string {
		sum := start()
		sum.Write([]byte(text))
		return encode(sum.Sum(nil))
	})
}

func digestTable() []entry {
	inBase64 := base64.StdEncoding.EncodeToString
	return []entry{
		{"base64sha256(str string) string", "Hashes a string with SHA-256 and encodes the result in Base64.",
			behaviour{fold: digest(sha256.New, inBase64)}},
		{"base64sha512(str string) string", "Hashes a string with SHA-512 and encodes the result in Base64.",
			behaviour{fold: digest(sha512.New, inBase64)}},
		{"md5(str string) string", "Hashes a string with MD5 and encodes the result in hexadecimal.",
			behaviour{fold: digest(md5.New, hex.EncodeToString)}},
		{"sha1(str string) string", "Hashes a string with SHA-1 and encodes the result in hexadecimal.",
			behaviour{fold: digest(sha1.New, hex.EncodeToString)}},
		{"sha256(str string) string", "Hashes a string with SHA-256 and encodes the result in hexadecimal.",
			behaviour{fold: digest(sha256.New, hex.EncodeToString)}},
		{"sha512(str string) string", "Hashes a string with SHA-512 and encodes the result in hexadecimal.",
			behaviour{fold: digest(sha512.New, hex.EncodeToString)}},
	}
}

func foldIndent(args []cty.Value) (cty.Value, error) {
	spaces, _ := args[0].AsBigFloat().Float64()
	if spaces < 0 {
		return cty.NilVal, function.NewArgErrorf(0, "the number of spaces is negative")
	}
	if spaces*float64(1+strings.Count(args[1].AsString(), "\n")) > limit.ConstantBytes {
		return cty.NilVal, errNotFolded
	}
	return stdlib.IndentFunc.Call(args)
}

func hasLongJoin(args []cty.Value) bool {
	members := 0
	for _, list := range args[1:] {
		members += list.LengthInt()
	}
	return members*len(args[0].AsString()) > limit.ConstantBytes
}

// foldReplace takes a substring between slashes as a pattern, which cty's function does not.
func foldReplace(args []cty.Value) (cty.Value, error) {
	text, old, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if (len(text)+1)*len(replacement) > 16*limit.ConstantBytes {
		return cty.NilVal, errNotFolded
	}
	if len(old) < 2 || old[0] != '/' || old[len(old)-1] != '/' {
		return cty.StringVal(strings.ReplaceAll(text, old, replacement)), nil
	}
	if isSlowSearch(old, text) {
		return cty.NilVal, errNotFolded
	}
	pattern, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	return cty.StringVal(pattern.ReplaceAllString(text, replacement)), nil
}

// isDeepJSON bounds decoding, whose time is quadratic in the depth.
func isDeepJSON(args []cty.Value) bool {
	depth, quoted := 0, false
	text := args[0].AsString()
	for i := 0; i < len(text) && depth <= limit.TypeDepth; i++ {
		switch char := text[i]; {
		case char == '"':
			quoted = !quoted
		case quoted && char == '\\':
			i++
		case quoted:
		case char == '[' || char == '{':
			depth++
		case char == ']' || char == '}':
			depth--
		}
	}
	return depth > limit.TypeDepth
}

// isCostlyYAML picks out aliases, by which a short text unfolds to a huge value, and deep nesting.
func isCostlyYAML(args []cty.Value) bool {
	const openings = 2000
	text := args[0].AsString()
	return strings.Contains(text, "&") && strings.Contains(text, "*") ||
		strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, "- ")+strings.Count(text, "? ") > openings
}

func foldTimeCompare(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i := range times {
		var err error
		times[i], err = time.Parse(time.RFC3339, args[i].AsString())
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(i, "%q is not an RFC 3339 timestamp", args[i].AsString())
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}

// floating folds a function of two numbers that Terraform computes in 64 bits.
func floating(compute func(a, b float64) float64) folder {
	return func(args []cty.Value) (cty.Value, error) {
		a, _ := args[0].AsBigFloat().Float64()
		b, _ := args[1].AsBigFloat().Float64()
		result := compute(a, b)
		if math.IsInf(a, 0) || math.IsInf(b, 0) {
			return cty.NilVal, errNotFolded
		}
		if math.IsNaN(result) {
			return cty.NilVal, errors.New("the result is not a real number")
		}
		return cty.NumberFloatVal(result), nil
	}
}

func logarithm(number, base float64) float64 { return math.Log(number) / math.Log(base) }
