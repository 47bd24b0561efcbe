package schema

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestRange(t *testing.T) {
	for constraints, want := range map[string]string{
		"": "4.9.9 5.0.0 5.1.0 5.1.1 6.0.0", "nonsense": "4.9.9 5.0.0 5.1.0 5.1.1 6.0.0", ">= 6.0.0-beta1": "4.9.9 5.0.0 5.1.0 5.1.1 6.0.0",
		"~> 5": "5.0.0 5.1.0 5.1.1", "~>5.1": "5.1.0 5.1.1", "~> 5.0.0": "5.0.0", "5.1": "5.1.0", "= v5.1.1": "5.1.1",
		"> 5.1.0": "5.1.1 6.0.0", "< 5.1": "4.9.9 5.0.0", "<= 5.1, >= 5": "5.0.0 5.1.0", "~> 5.1, != 5.1.0": "5.1.1",
		"~> 5.0, ~> 6.0": "", "> 5.1.0, < 5.1.1": "", "5.1.0, != 5.1.0": "", "< 0.0.0": "",
	} {
		r := RangeOf(constraints)
		var got []string
		for version := range strings.FieldsSeq("4.9.9 5.0.0 5.1.0 5.1.1 6.0.0") {
			if r.Allows(version) {
				got = append(got, version)
			}
		}
		if strings.Join(got, " ") != want || r.IsEmpty() != (want == "") {
			t.Errorf("%q allows %v, and empty is %t", constraints, got, r.IsEmpty())
		}
	}
}

func TestPlace(t *testing.T) {
	known := &builtIn{final: []string{"4.9.0"}}
	for version := range strings.FieldsSeq("3.0.0 3.5.0 4.2.0 4.9.0 6.0.0 6.10.0") {
		known.releases = append(known.releases, &Provider{Version: version})
	}
	for _, test := range []struct {
		locked, constraints string
		want                Standing
		releases            string
	}{
		{"6.10.0", "~> 4.0", Known, "6.10.0"}, {"", "4.2.0", Known, "4.2.0"}, {"", "~> 4.0", Known, "4.9.0"}, {"", "< 5", Known, "4.9.0"},
		{"6.1.0", "", Between, "6.0.0 6.10.0"}, {"", "~> 6.0.0", Between, "6.0.0 6.10.0"}, {"", "< 6.10", Between, "6.0.0 6.10.0"},
		{"", "", Beyond, "6.10.0"}, {"", ">= 3", Beyond, "6.10.0"}, {"", "< 9", Beyond, "6.10.0"}, {"6.10.1", "", Beyond, "6.10.0"},
		{"", "~> 3.0", Beyond, "3.5.0 4.2.0"}, {"4.1.0", "", Beyond, "3.5.0 4.2.0"},
		{"2.0.0", "", Far, "3.0.0"}, {"", "~> 5.0", Far, "6.0.0"}, {"", ">= 7", Far, "6.10.0"}, {"", ">= 6.1, < 6.0", Far, "6.10.0"},
	} {
		at := known.place(known.releases, Request{Locked: test.locked, Constraints: []string{test.constraints}})
		releases := at.earlier.Version
		if at.later != at.earlier {
			releases += " " + at.later.Version
		}
		if at.standing != test.want || releases != test.releases {
			t.Errorf("%+v: got %d, %s", test, at.standing, releases)
		}
	}
	known.settled = true
	if at := known.place(known.releases, Request{}); at.standing != Known {
		t.Errorf("the newest release of a settled provider has standing %d", at.standing)
	}
}

func TestMergedBlockAcceptsWhatEitherDoes(t *testing.T) {
	required := func(ty cty.Type) *Attribute { return &Attribute{Type: ty, Required: true} }
	object := func(name string) cty.Type { return cty.Object(map[string]cty.Type{"both": cty.Bool, name: cty.Bool}) }
	inner := &Block{Attributes: map[string]*Attribute{"size": required(cty.Number)}}
	merged := merger{}.block(&Block{
		Attributes: map[string]*Attribute{
			"same": required(cty.String), "gone": required(cty.String), "retyped": required(cty.String), "rules": required(cty.Set(object("old"))),
			"opened": {Type: cty.String, Computed: true}, "fading": {Type: cty.String, Optional: true},
		},
		Blocks: map[string]*Nested{"disk": {inner, List, 1, 1}, "reshaped": {inner, List, 1, 0}},
	}, &Block{
		Attributes: map[string]*Attribute{
			"same": required(cty.String), "retyped": required(cty.List(cty.String)), "rules": required(cty.Set(object("new"))),
			"opened": {Type: cty.String, Optional: true}, "fading": {Type: cty.String, Optional: true, Deprecated: true},
			"reshaped": required(cty.String),
		},
		Blocks: map[string]*Nested{"disk": {inner, List, 0, 2}, "added": {inner, Set, 1, 0}},
	})
	at, rule := merged.Attributes, merged.Attributes["rules"].Type.ElementType()
	for fact, holds := range map[string]bool{
		"required in both":        at["same"].Required && at["same"].Type == cty.String,
		"in one release":          at["gone"].Optional && !at["gone"].Required && merged.Blocks["added"].MinItems == 0,
		"required in a new block": merged.Blocks["added"].Block.Attributes["size"].Required,
		"another type":            at["retyped"].Type == cty.DynamicPseudoType,
		"settable in one":         at["opened"].Optional,
		"deprecated later":        !at["fading"].Deprecated,
		"object attributes":       rule.AttributeOptional("old") && rule.AttributeOptional("new") && !rule.AttributeOptional("both"),
		"counts":                  merged.Blocks["disk"].MinItems == 0 && merged.Blocks["disk"].MaxItems == 2,
		"either form":             at["reshaped"].Type == cty.DynamicPseudoType && merged.Blocks["reshaped"].MinItems == 0,
	} {
		if !holds {
			t.Errorf("wrong: %s", fact)
		}
	}
}

func TestHistory(t *testing.T) {
	aws := newestBuiltIn(mustAddress(t, "aws"))
	for path, want := range map[string]History{
		"aws_sqs_queue region":            {Before: "5.100.0", First: "6.0.0", Last: aws.Version},
		"aws_eip vpc":                     {First: "3.0.0", Last: "5.100.0", After: "6.0.0"},
		"aws_security_group ingress self": {First: "3.0.0", Last: aws.Version},
		"aws_eip nothing":                 {},
		"aws_nothing":                     {},
	} {
		steps := strings.Fields(path)
		if got := aws.History(Resource, steps[0], steps[1:]...); got != want {
			t.Errorf("%s: got %+v", path, got)
		}
	}
	if got := aws.Replacement(Resource, "aws_s3_bucket", "policy"); got != "aws_s3_bucket_policy" {
		t.Errorf("the replacement is %q", got)
	}
}

func TestGivenSchemaKeepsDeprecationMessages(t *testing.T) {
	path := writeFile(t, filepath.Join(t.TempDir(), "x.json"), `{"provider_schemas":{"acme/x":{"resource_schemas":{"x_y":{"block":{
		"block_types":{"disk":{"nesting_mode":"list","block":{"attributes":{
			"size":{"type":"number","optional":true,"deprecated":true,"deprecation_message":"Use bytes."}}}}}}}}}}}`)
	provider := mustOpen(t, Options{Paths: []string{path}}).Choose(Request{Address: mustAddress(t, "acme/x")}).Provider
	if got := provider.DeprecationMessage(Resource, "x_y", "disk", "size") + provider.DeprecationMessage(Resource, "x_y"); got != "Use bytes." {
		t.Errorf("got %q", got)
	}
}

func TestModuleWithNoLockUsesABetterCachedRelease(t *testing.T) {
	dir := t.TempDir()
	for _, version := range []string{"5.64.0", "6.1.0", "6.999.0"} {
		putInCache(t, dir, "registry.terraform.io/hashicorp/aws", version)
	}
	putInCache(t, dir, widgetSource, "1.2.0")
	library := mustOpen(t, Options{CacheDir: dir})
	for request, want := range map[[2]string]string{
		{"aws", ">= 5"}:           fmt.Sprint("cached 6.999.0 ", Beyond),
		{"aws", "~> 5.0"}:         fmt.Sprint("built-in 5.100.0 ", Known),
		{"aws", "5.64.0"}:         fmt.Sprint("cached 5.64.0 ", Known),
		{"aws", "~> 6.0, < 6.15"}: fmt.Sprint("built-in 6.15.0 ", Between),
		{widgetSource, "~> 1.0"}:  fmt.Sprint("cached 1.2.0 ", Beyond),
	} {
		choice := library.Choose(Request{Address: mustAddress(t, request[0]), Constraints: request[1:]})
		if got := fmt.Sprint(choice.Origin, " ", choice.Provider.Version, " ", choice.Standing); got != want {
			t.Errorf("%v: got %s, want %s", request, got, want)
		}
	}
}

func TestAssumedReleases(t *testing.T) {
	library := mustOpen(t, Options{Releases: map[string]string{"aws": "5", "google": "6.10.0", "docker": "3"}})
	for source, want := range map[string]string{"aws": "5.100.0", "google-beta": "6.10.0", "kreuzwerker/docker": "3.9.0"} {
		if got := library.Choose(Request{Address: mustAddress(t, source), Locked: "4.0.0"}).Provider.Version; got != want {
			t.Errorf("%s: got %s", source, got)
		}
	}
	for assumed, want := range map[[2]string]string{
		{"aws", "six"}: "not a release", {"aws", "99"}: "far from", {"acme/x", "1"}: "not built in", {"a b", "1"}: "invalid name",
	} {
		_, err := Open(Options{Releases: map[string]string{assumed[0]: assumed[1]}})
		checkError(t, err, want)
	}
}
