package server

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// lines joins n lines. In the format, %[1]d is the line's number and %[2]d the next one's.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i, i+1)
	}
	return text.String()
}

func nested(n int, before, middle, after string) string {
	return strings.Repeat(before, n) + middle + strings.Repeat(after, n)
}

func inFile(name, text string) string { return "-- " + name + " --\n" + text + "\n" }

func inOutput(value string) string { return "output \"o\" {\n  value = " + value + "\n}\n" }

// doubling is a chain of locals, each made from the one before, which the expression calls X.
func doubling(expression string) string {
	return inFile("main.tf", "variable \"v\" {}\nlocals {\n  a0 = [1, 2]\n"+
		lines(120, "  a%[2]d = "+strings.ReplaceAll(expression, "X", "local.a%[1]d"))+"}\n"+inOutput("local.a120"))
}

// moduleChain is a root above a chain of modules, each with the same calls to the next.
func moduleChain(depth, calls int) string {
	module := func(next string) string {
		return "variable \"v\" { default = 1 }\n" + lines(calls, "module \"c%[1]d\" {\n  source = \""+next+"\"\n  v = \"${var.v}%[1]d\"\n}") + inOutput("module.c0.o")
	}
	archive := inFile("main.tf", module("./.m/0"))
	for i := range depth {
		archive += inFile(fmt.Sprintf(".m/%d/main.tf", i), module(fmt.Sprintf("../%d", i+1)))
	}
	return archive + inFile(fmt.Sprintf(".m/%d/main.tf", depth), "variable \"v\" {}\n"+inOutput("var.v"))
}

// Each input reports just the codes given, the server answers every request in it, and a mistake beside it is still found.
func TestExtremeInputs(t *testing.T) {
	const (
		deep   = 11_000
		many   = 600
		legacy = "terraform { required_version = \"~> 0.11.0\" }\n"
		pulumi = "name: p\nruntime: yaml\nvariables:\n"
	)
	main := func(text string) string { return inFile("main.tf", text) }
	for _, c := range []struct{ name, archive, codes string }{
		{"brackets", main(inOutput(nested(deep, "[", "", "]"))), "limit"},
		{"blocks", main("resource \"terraform_data\" \"a\" {}\nprovider \"terraform\" {\n" + nested(deep, "a {\n", "", "}\n") + "}"), "limit unknown-block"},
		{"interpolations", main(inOutput(nested(deep, `"${`, "1", `}"`))), "limit"},
		{"directives", inFile("t.tftpl", nested(deep, "%{ if true }", "", "%{ endif }")), "limit"},
		{"negations", main(inOutput(nested(deep, "!", "true", ""))), "limit"},
		{"conditionals", main(inOutput(nested(deep, "true ? 1 : ", "1", ""))), "limit"},
		{"JSON brackets", inFile("main.tf.json", `{"locals": {"a": `+nested(deep, "[", "", "]")+"}}"), "limit"},
		{"operators", main(inOutput(nested(deep, "1+", "1", ""))), "limit"},
		{"operators within the limit", main(inOutput(nested(many, "1+", "1", ""))), ""},
		{"exponent", main(inOutput(`"a${1e600000000}"`)), "limit"},
		{"exponent in JSON", inFile("a.tfvars.json", `{"a": 1e600000000}`), "limit"},
		{"exponents in strings", main(inOutput(`"${"1e600000000" + 1} ${jsondecode("1e600000000")} ${format("%999999999d", 1)}"`)), ""},
		{"squares", main("locals {\n  a0 = 1e300\n" + lines(100, "  a%[2]d = local.a%[1]d * local.a%[1]d") + "}\n" + inOutput(`"a${local.a100}"`)), ""},
		{"doubling tuples", doubling("[X, X]"), "limit"},
		{"doubling comparisons", doubling("[X, X, X == X]"), "limit"},
		{"doubling sets", doubling("toset([X, X])"), "limit"},
		{"doubling strings", doubling("jsonencode([X, X])"), ""},
		{"loops in loops", main(inOutput(nested(20, "[for a in [1, 2, 3, 4] : ", "a", "][0]"))), ""},
		{"faults in a loop", main(inOutput("[for a in [1, 2] : [" + strings.Repeat("a.b, ", many) + "]]")), "unknown-attribute"},
		{"computed keys", main("variable \"v\" {}\n" + inOutput("{\n"+lines(many, "k%[1]d = 1\n(var.v) = \"%[1]d\"")+"}")), ""},
		{"chain of locals", main("locals {\n" + lines(26_000, "a%[1]d = local.a%[2]d") + "a26000 = 1\n}"), "limit"},
		{"long cycle", main("locals {\n" + lines(many, "a%[1]d = local.a%[2]d") + "a600 = local.a0\n}"), "cycle"},
		{"tangle of cycles", main("locals {\n" + lines(many, "a%[1]d = [local.a%[2]d, local.a%[1]d, local.a0][0]") + "a600 = 1\n}"), "cycle"},
		{"misspelt names", main(lines(many, "variable \"name_%[1]d\" {}\noutput \"o%[1]d\" { value = var.nome_%[1]d }")), "undeclared-name"},
		{"large values", inFile("terraform.tfvars", "m = {\n"+lines(many, "k%[1]d = { a = %[1]d }")+"z = { a = [] }\n}") +
			main(`variable "m" { type = map(object({ a = number })) }`), "type-mismatch"},
		{"many runs", inFile("a.tftest.hcl", "run \"r0\" {}\n"+lines(many, "run \"r%[2]d\" {\n  variables { v = run.r%[1]d.o }\n}")) +
			main("variable \"v\" { default = 1 }\n"+inOutput("var.v")), ""},
		{"template that renders itself", main(inOutput(`templatefile("t.tftpl", {})`)) + inFile("t.tftpl", strings.Repeat(`${templatefile("t.tftpl", {})}`, 2)), ""},
		{"deep modules", moduleChain(210, 1), "limit"},
		{"doubling modules", moduleChain(24, 2), ""},
		{"wide modules", moduleChain(3, 50), ""},
		{"Jinja loops", inFile("main.tf.j2", "{% for a in range(99999) %}{% for b in range(99999) %}# x\n{% endfor %}{% endfor %}"), "limit"},
		{"Jinja strings", inFile("main.tf.j2", `{% set a = "xx" %}`+strings.Repeat("{% set a = a ~ a %}", 100)+"# {{ a }}"), "limit"},
		{"Jinja recursion", inFile("main.tf.j2", "{% macro m() %}{{ m() }}{{ m() }}{% endmacro %}{{ m() }}"), "limit"},
		{"Jinja brackets", inFile("main.tf.j2", "# {{ "+nested(deep, "(", "1", ")")+" }}"), "limit"},
		{"0.11 brackets", main(legacy + inOutput(`"${`+nested(deep, "(", "1", ")")+`}"`)), "limit"},
		{"0.11 doubling", main(legacy + "locals {\n  a0 = 1\n" + lines(100, `  a%[2]d = "${list(local.a%[1]d, local.a%[1]d)}"`) + "}"), "limit"},
		{"YAML aliases", inFile("Pulumi.yaml", pulumi+"  a0: &a0 [1, 1]\n"+lines(100, "  a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]")), "invalid-program"},
		{"YAML brackets", inFile("Pulumi.yaml", pulumi+"  a: "+nested(deep, "[", "", "]")), "limit"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			e := open(t, c.archive+inFile("other/main.tf", inOutput(`"${var.missing}"`)), richClient...)
			e.open("other/main.tf")
			var codes []string
			for _, found := range slices.Compact(e.codes()) {
				if name, code, _ := strings.Cut(found, " "); name == e.file || name == "other/main.tf" {
					codes = append(codes, code+" "+name)
				}
			}
			want := []string{"undeclared-name other/main.tf"}
			for code := range strings.FieldsSeq(c.codes) {
				want = append(want, code+" "+e.file)
			}
			slices.Sort(codes)
			if !slices.Equal(codes, slices.Sorted(slices.Values(want))) {
				t.Errorf("got %q, want %q", codes, want)
			}
			// Each request costs these two a good part of a second.
			if c.name != "Jinja loops" && c.name != "chain of locals" {
				e.askEverything(e.file, len(e.text(e.file))/2)
			}
		})
	}
}

func TestOversizedFileIsLeftOut(t *testing.T) {
	e := connect(t, inFile("main.tf", inOutput("1 + []"))+inFile("large.tf", ""))
	e.must(os.Truncate(e.path("large.tf"), 65<<20))
	e.initialize()
	e.open("main.tf")
	e.expectCodes("large.tf limit", "main.tf type-mismatch")
}
