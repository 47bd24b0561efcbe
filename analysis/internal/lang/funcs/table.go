package funcs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func collectionTable() []entry {
	setRule := func(compute folder) behaviour { return behaviour{rule: setOperation, fold: compute} }
	return []entry{
		{"alltrue(list list(bool)) bool", "Tests whether every element is true.", behaviour{rule: decidedBy(false), flow: deepSecrets}},
		{"anytrue(list list(bool)) bool", "Tests whether any element is true.", behaviour{rule: decidedBy(true), flow: deepSecrets}},
		{"chunklist(list list(any), size number) list(list(any))", "Cuts a list into lists of one size.", behaviour{rule: chunkList, flow: shallow}},
		{"coalesce(vals ...any|null) any", "Gives the first argument that is neither null nor an empty string.",
			behaviour{atLeast: 1, rule: coalesce, flow: deepSecrets}},
		{"coalescelist(vals ...any|null) any", "Gives the first list that is not empty.",
			behaviour{atLeast: 1, rule: coalesceList, flow: deepSecrets}},
		{"compact(list list(string)) list(string)", "Drops nulls and empty strings from a list.",
			behaviour{rule: someStrings, fold: stdlib.CompactFunc.Call}},
		{"concat(seqs ...any) any", "Puts lists or tuples end to end.", behaviour{atLeast: 1, rule: concat, flow: shallow}},
		{"contains(list any, value any|null) bool", "Tests whether a list or set holds a value.",
			behaviour{rule: byChoice(0, contains), flow: deepSecrets}},
		{"distinct(list list(any)) list(any)", "Drops repeats from a list, keeping the first of each.",
			behaviour{rule: sameElements, fold: unless(hasLongList, stdlib.DistinctFunc.Call)}},
		{"element(list any, index number) any", "Gives the element at an index, wrapping around at either end.",
			behaviour{rule: byChoice(0, element), flow: shallow}},
		{"flatten(list any) any", "Replaces nested lists with their elements, at every depth.", behaviour{rule: byChoice(0, flatten), flow: shallow}},
		{"index(list any, value any) number", "Gives the position of the first element that equals a value.",
			behaviour{rule: byChoice(0, index), flow: deepSecrets}},
		{"keys(inputMap any) any", "Lists the keys of a map or object in order.", behaviour{rule: byChoice(0, keys), flow: byRule}},
		{"length(value any) number", "Counts the members of a collection or the characters of a string.",
			behaviour{rule: byChoice(0, length), flow: byRule}},
		{"lookup(inputMap any, key string, default? any|null) any", "Gives the value under a key, or a default if there is none.",
			behaviour{rule: byChoice(0, lookup), flow: byRule}},
		{"matchkeys(values list(any), keys list(any), searchset list(any)) list(any)", "Keeps the values whose matching key is in a search set.",
			behaviour{rule: matchKeys, fold: unless(hasLongList, foldMatchKeys)}},
		{"merge(maps ...any|null) any", "Combines maps or objects, of which the last to have a key wins.", behaviour{rule: merge, flow: byRule}},
		{"one(list any) any", "Gives the only element of a list or set, or null if it is empty.",
			behaviour{rule: byChoice(0, one), flow: deepSecrets}},
		{"reverse(list any) any", "Puts a list in the opposite order.", behaviour{rule: byChoice(0, reverse), flow: shallow}},
		{"setintersection(first_set set(any), other_sets ...set(any)) set(any)", "Keeps the elements that are in every set.",
			setRule(stdlib.SetIntersectionFunc.Call)},
		{"setproduct(sets ...any) any", "Lists every way to take one element from each argument.",
			behaviour{atLeast: 2, rule: setProduct, flow: shallow}},
		{"setsubtract(a set(any), b set(any)) set(any)", "Keeps the elements of one set that are not in another.",
			setRule(stdlib.SetSubtractFunc.Call)},
		{"setunion(first_set set(any), other_sets ...set(any)) set(any)", "Gathers the elements of all the sets.", setRule(stdlib.SetUnionFunc.Call)},
		{"slice(list any, start_index number, end_index number) any", "Takes the elements from one index up to, but not including, another.",
			behaviour{rule: byChoice(0, slice), flow: shallow}},
		{"sort(list list(string)) list(string)", "Puts strings in code point order.",
			behaviour{rule: sortStrings, fold: stdlib.SortFunc.Call, flow: deepSecrets}},
		{"transpose(values map(list(string))) map(list(string))", "Swaps the keys of a map with the strings in its lists.",
			behaviour{fold: foldTranspose}},
		{"values(mapping any) any", "Lists the values of a map or object in the order of their keys.",
			behaviour{rule: byChoice(0, values), flow: shallow}},
		{"zipmap(keys list(string), values any) any", "Pairs a list of keys with a list of values.",
			behaviour{rule: byChoice(1, zipMap), flow: shallow}},
	}
}

func textTable() []entry {
	return append(digestTable(), []entry{
		{"chomp(str string) string", "Drops the newlines at the end of a string.", behaviour{fold: stdlib.ChompFunc.Call}},
		{"endswith(str string, suffix string) bool", "Tests whether a string ends with another.", behaviour{fold: testText(strings.HasSuffix)}},
		{"format(format string, args ...any|null) string", "Prints values into a format string.",
			behaviour{rule: format, fold: unless(isCostlyFormat, stdlib.FormatFunc.Call)}},
		{"formatlist(format string, args ...any|null) list(string)", "Prints into a format string once for each element of some lists.",
			behaviour{rule: formatList, fold: unless(isCostlyFormat, stdlib.FormatListFunc.Call), flow: deepSecrets}},
		{"indent(spaces number, str string) string", "Indents every line of a string but the first.", behaviour{fold: foldIndent}},
		{"join(separator string, lists ...list(string)) string", "Strings the elements of lists together with a separator.",
			behaviour{atLeast: 1, fold: unless(hasLongJoin, stdlib.JoinFunc.Call)}},
		{"lower(str string) string", "Puts a string in lower case.", behaviour{fold: mapText(strings.ToLower)}},
		{"regex(pattern string, string string) any", "Gives the first match of a pattern, or the groups in it.",
			behaviour{rule: regex, fold: unless(hasSlowSearch, stdlib.RegexFunc.Call)}},
		{"regexall(pattern string, string string) list(any)", "Lists every match of a pattern, or the groups in each.",
			behaviour{rule: regexAll, fold: unless(hasSlowSearch, stdlib.RegexAllFunc.Call)}},
		{"replace(str string, substr string, replace string) string", "Replaces every occurrence of a string, or of a pattern between slashes.",
			behaviour{rule: withSamples("", "", ""), fold: foldReplace}},
		{"split(separator string, str string) list(string)", "Cuts a string at each separator.",
			behaviour{rule: someStrings, fold: stdlib.SplitFunc.Call}},
		{"startswith(str string, prefix string) bool", "Tests whether a string starts with another.",
			behaviour{fold: testText(strings.HasPrefix), flow: deepSecrets}},
		{"strcontains(str string, substr string) bool", "Tests whether a string holds another.", behaviour{fold: testText(strings.Contains)}},
		{"strrev(str string) string", "Puts the characters of a string in the opposite order.", behaviour{fold: stdlib.ReverseFunc.Call}},
		{"substr(str string, offset number, length number) string", "Takes a number of characters from an offset in a string.",
			behaviour{fold: stdlib.SubstrFunc.Call}},
		{"templatestring(template string, vars any) string", "Renders a string as a template with some variables.",
			behaviour{rule: byChoice(1, templateVariables), flow: shallow}},
		{"title(str string) string", "Gives each word a capital first letter.", behaviour{fold: stdlib.TitleFunc.Call}},
		{"trim(str string, cutset string) string", "Drops any of some characters from both ends of a string.", behaviour{fold: stdlib.TrimFunc.Call}},
		{"trimprefix(str string, prefix string) string", "Drops a prefix from a string that has it.", behaviour{fold: stdlib.TrimPrefixFunc.Call}},
		{"trimspace(str string) string", "Drops white space from both ends of a string.", behaviour{fold: mapText(strings.TrimSpace)}},
		{"trimsuffix(str string, suffix string) string", "Drops a suffix from a string that has it.", behaviour{fold: stdlib.TrimSuffixFunc.Call}},
		{"upper(str string) string", "Puts a string in upper case.", behaviour{fold: mapText(strings.ToUpper)}},

		{"base64decode(str string) string", "Reads Base64 as UTF-8 text.", behaviour{fold: encoding.Base64DecodeFunc.Call}},
		{"base64encode(str string) string", "Encodes a string in Base64.", behaviour{fold: encoding.Base64EncodeFunc.Call}},
		{"base64gunzip(str string) string", "Reads Base64 and decompresses it with gzip.", behaviour{}},
		{"base64gzip(str string) string", "Compresses a string with gzip and encodes the result in Base64.", behaviour{}},
		{"rsadecrypt(ciphertext string, privatekey string) string", "Decrypts Base64 text with an RSA private key.", behaviour{}},
		{"textdecodebase64(source string, encoding string) string", "Reads Base64 as text in a character encoding.", behaviour{}},
		{"textencodebase64(string string, encoding string) string", "Encodes text in a character encoding, and then in Base64.", behaviour{}},
		{"urldecode(str string) string", "Undoes the escapes of a URL query.", behaviour{}},
		{"urlencode(str string) string", "Escapes a string for use in a URL query.", behaviour{fold: encoding.URLEncodeFunc.Call}},
		{"uuidv5(namespace string, name string) string", "Derives a UUID from a namespace and a name.", behaviour{}},
	}...)
}

// systemTable lists the functions on files, times and networks, and those that are random.
func systemTable() []entry {
	const noon = "2000-01-01T12:00:00Z"
	return slices.Concat(networkTable(), []entry{
		{"abspath(path string) string", "Makes a path absolute, from the working folder.", behaviour{}},
		{"basename(path string) string", "Gives the last part of a path.", behaviour{fold: mapText(filepath.Base)}},
		{"dirname(path string) string", "Gives a path without its last part.", behaviour{fold: mapText(filepath.Dir)}},
		{"file(path string) string", "Reads a file as UTF-8 text.", behaviour{}},
		{"filebase64(path string) string", "Reads a file and encodes it in Base64.", behaviour{}},
		{"filebase64sha256(path string) string", "Hashes a file with SHA-256 and encodes the result in Base64.", behaviour{}},
		{"filebase64sha512(path string) string", "Hashes a file with SHA-512 and encodes the result in Base64.", behaviour{}},
		{"fileexists(path string) bool", "Tests whether there is a file at a path.", behaviour{}},
		{"filemd5(path string) string", "Hashes a file with MD5 and encodes the result in hexadecimal.", behaviour{}},
		{"fileset(path string, pattern string) set(string)", "Lists the files under a folder that match a pattern.", behaviour{}},
		{"filesha1(path string) string", "Hashes a file with SHA-1 and encodes the result in hexadecimal.", behaviour{}},
		{"filesha256(path string) string", "Hashes a file with SHA-256 and encodes the result in hexadecimal.", behaviour{}},
		{"filesha512(path string) string", "Hashes a file with SHA-512 and encodes the result in hexadecimal.", behaviour{}},
		{"pathexpand(path string) string", "Replaces a leading tilde with the home folder.", behaviour{}},
		{"templatefile(path string, vars any) any", "Renders a file as a template with some variables.",
			behaviour{rule: byChoice(1, templateVariables), flow: shallow}},

		{"formatdate(format string, time string) string", "Writes an RFC 3339 timestamp in another format.",
			behaviour{rule: withSamples("", noon), fold: stdlib.FormatDateFunc.Call}},
		{"plantimestamp() string", "Gives the time at which the plan was made.", behaviour{}},
		{"timeadd(timestamp string, duration string) string", "Moves a timestamp by a duration such as \"1h30m\".",
			behaviour{rule: withSamples(noon, "0s"), fold: stdlib.TimeAddFunc.Call}},
		{"timecmp(timestamp_a string, timestamp_b string) number", "Gives -1, 0 or 1 as one timestamp is before, at or after another.",
			behaviour{rule: withSamples(noon, noon), fold: foldTimeCompare}},
		{"timestamp() string", "Gives the time at which it is applied.", behaviour{rule: afterApply}},

		{"bcrypt(str string, cost? number) string", "Hashes a string with bcrypt and a random salt.", behaviour{rule: afterApply}},
		{"uuid() string", "Makes a new random UUID each time.", behaviour{rule: afterApply}},
	})
}
