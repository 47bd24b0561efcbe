package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/syntax"
)

// editedParts holds the versions that each part of a file may have. Each changes the colours or the lenses of other parts.
var editedParts = map[string][][]string{
	"main.tf": {
		{"", "# a shift", `variable "half" {`},
		{`variable "name" {}`, `variable "name" { deprecated = "gone" }`, ""},
		{`locals { bucket = aws_s3_bucket.a }`, `locals { bucket = { acl = var.name } }`, `locals { bucket = var.name }`},
		{`resource "aws_s3_bucket" "a" { bucket = var.name }`, `resource "aws_s3_bucket" "b" { acl = "private" }`},
		{"output \"acl\" {\n  # why\n  value = [for b in [local.bucket] : b.acl if var.name != null]\n}"},
		{"module \"m\" {\n  source = \"./child\"\n  size = local.bucket.acl\n}"},
		{`output "zone" { value = module.m.zone }`, `output "zone" { value = "${module.m.zone} ${var.name}" }`},
	},
	"other.tf": {
		{"", `output "other" { value = local.bucket }`, `output "other" { value = aws_s3_bucket.a.acl }`},
		{"", "terraform {\n  required_providers {\n    aws = { source = \"hashicorp/aws\", version = \"~> 3.0\" }\n  }\n}"},
	},
	"child/main.tf": {
		{`variable "size" {}`, `variable "size" { deprecated = "gone" }`},
		{`output "zone" { value = 1 }`, "output \"zone\" {\n  value = 1\n  deprecated = \"gone\"\n}"},
	},
}

func TestTokensAndLensesFollowEdits(t *testing.T) {
	p := analysistest.Write(t, "-- main.tf --\n-- other.tf --\n-- child/main.tf --\n")
	newWorkspace := func() *analysis.Workspace {
		workspace, err := analysis.NewWorkspace(p.Options)
		if err != nil {
			t.Fatal(err)
		}
		return workspace
	}
	kept, path := newWorkspace(), p.Path("main.tf")
	random, distinct := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 150 {
		texts := map[string]string{}
		for _, name := range []string{"main.tf", "other.tf", "child/main.tf"} {
			var parts []string
			for _, versions := range editedParts[name] {
				parts = append(parts, versions[random.IntN(len(versions))])
			}
			texts[p.Path(name)] = strings.Join(parts, "\n") + "\n"
		}
		edited, whole := kept.Snapshot(texts), syntax.Span{End: len(texts[path])}
		got, err := edited.Tokens(t.Context(), path, whole)
		want, wantErr := newWorkspace().Snapshot(texts).Tokens(t.Context(), path, whole)
		if err != nil || wantErr != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("the tokens are\n%v, %v\nand not\n%v, %v\nin %q", got, err, want, wantErr, texts)
		}
		distinct[fmt.Sprint(got)] = true
		compareLenses(t, edited, path)
	}
	if len(distinct) < 50 {
		t.Errorf("the edits led to only %d sets of tokens", len(distinct))
	}
}

// compareLenses holds the count of each lens to a search for references.
func compareLenses(t *testing.T, snapshot *analysis.Snapshot, path string) {
	lenses, err := snapshot.Lenses(t.Context(), path)
	if err != nil || len(lenses) == 0 {
		t.Fatal(lenses, err)
	}
	for _, lens := range lenses {
		references, err := snapshot.References(t.Context(), path, lens.Span.Start+1)
		if err != nil || lens.References != len(references)-1 {
			text, _ := snapshot.Text(path)
			t.Fatalf("the lens at %v counts %d, but the references are %v, %v in\n%s", lens.Span, lens.References, references, err, text)
		}
	}
}
