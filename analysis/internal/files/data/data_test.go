package data

import (
	"fmt"
	"strings"
	"testing"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func TestDecodingAgreesWithTerraformsFunctions(t *testing.T) {
	functions := map[Format]function.Function{JSON: stdlib.JSONDecodeFunc, YAML: ctyyaml.YAMLDecodeFunc, CSV: stdlib.CSVDecodeFunc}
	for _, text := range []string{
		"", "null", "1e3", `{"a": [1, 2.5, "x", true, null], "b": {}}`, "{\r\n\t\"é\": []\r\n}\r\n", "\ufeff{}", "{} {}", `{"a": 1,}`,
		`{"a": 1, "a": 2}`, "a: &x {b: yes}\nc: *x\n", "a: 1\n---\nb: 2\n", "a,b\r\n1,2\r\n", "\ufeffa,b\n1,2\n", "a,b\n1\n", "a,a\n1,2\n", "a,b\n",
	} {
		for format, decode := range functions {
			want, err := decode.Call([]cty.Value{cty.StringVal(text)})
			got := New("/f", text).Decode(format)
			if got.Invalid != (err != nil) {
				t.Errorf("%s %q: invalid is %t, but the function says %v", format, text, got.Invalid, err)
			} else if err == nil {
				if value, _ := got.Value.Value(); !value.Equals(want).True() {
					t.Errorf("%s %q: got %#v, want %#v", format, text, value, want)
				}
			}
		}
	}
}

func TestAliasesThatUnfoldPastTheLimitAreUnknown(t *testing.T) {
	text := "a0: &a0 [1]\n"
	for i := range 40 {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	if got := New("/f", text).Decode(YAML); got != (Decoded{}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnErrorHasItsLine(t *testing.T) {
	for format, text := range map[Format]string{JSON: "{\n\"a\": 1,\n}", CSV: "a,b\n1,2\n3\n", YAML: "a: 1\nb: 2\n\tc: 3\n"} {
		if got := New("/f", text).Decode(format); !got.Invalid || got.Line != 3 {
			t.Errorf("%s: got %+v", format, got)
		}
	}
}

func TestALongTableKeepsItsColumns(t *testing.T) {
	rows := New("/f", "a,b\n"+strings.Repeat("1,2\n", 1000)).Decode(CSV).Value
	if _, known := rows.Length(); known || strings.Join(rows.Elem().FieldNames(), ",") != "a,b" {
		t.Errorf("got %s", rows)
	}
}
