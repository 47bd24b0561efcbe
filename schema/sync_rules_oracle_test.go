//go:build oracle

package schema

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfls/schema/internal/probe"
	"tfls/schema/rule"
)

func TestRulesAreLearntAfterTheSchema(t *testing.T) {
	root := realRoot(t, "terraform", providerMirror(t), map[string]string{"hashicorp/random": olderRandom, "hashicorp/tls": "4.3.0"})
	library := mustOpen(t, Options{CacheDir: t.TempDir()})
	request := Request{Address: mustAddress(t, "random"), Locked: olderRandom}
	if outcomes := library.LearnRules(t.Context(), root, SyncOptions{}); outcomes != nil {
		t.Errorf("before any schema is cached: %v", outcomes)
	}
	mustSync(t, library, root, SyncOptions{})
	if version := library.Choose(request).RulesVersion(); version == olderRandom {
		t.Error("the rules should be borrowed until they are learnt")
	}
	// Those of tls are built in.
	if outcomes := library.LearnRules(t.Context(), root, SyncOptions{}); len(outcomes) != 1 || outcomes[0].Err != nil {
		t.Fatalf("%+v", outcomes)
	}
	choice := library.Choose(request)
	rules := choice.Rules(Resource, "random_string")
	if choice.RulesVersion() != olderRandom || choice.RuleStanding != Known || len(rules) != 1 {
		t.Fatalf("%d sets of rules, of %s", len(rules), choice.RulesVersion())
	}
	if length := rules[0].Value("length"); length.Failed("0") == nil || length.Failed("1") != nil {
		t.Errorf("the rule of length is %+v", length)
	}
	if outcomes := library.LearnRules(t.Context(), root, SyncOptions{}); outcomes != nil {
		t.Errorf("they are learnt again: %v", outcomes)
	}
}

func TestBuiltInRulesAreWhatProbingLearns(t *testing.T) {
	for _, name := range []string{"archive", "local", "time", "tls"} {
		builtIn := newestBuiltIn(mustAddress(t, name))
		programs, _ := filepath.Glob(filepath.Join(providerMirror(t), builtIn.Address.String(), builtIn.Version, "*", "terraform-provider-*"))
		if len(programs) == 0 {
			t.Fatalf("%s lacks %s %s", os.Getenv("TFLS_TEST_PROVIDERS"), name, builtIn.Version)
		}
		learnt, err := new(probe.Prober).Learn(t.Context(), programs[0])
		if err != nil || len(learnt.Entries()) == 0 {
			t.Fatalf("%s has no rules: %v", name, err)
		}
		for _, entry := range learnt.Entries() {
			want, err := rule.Decode(entry.Record)
			if difference := cmp.Diff(want, builtIn.Rules(Kind(entry.Section), entry.Name)); err != nil || difference != "" {
				t.Errorf("%s: %v\n%s", entry.Name, err, difference)
			}
		}
	}
}
