package legacy

import "testing"

func TestAllowed(t *testing.T) {
	for constraint, want := range map[string][2]bool{
		"": {true, true}, "nonsense": {true, true}, ">= 0.11": {true, true}, "~> 0.11": {true, true}, "<= 0.12": {true, true},
		"~> 0.11.0": {true, false}, "0.11.7": {true, false}, "< 0.12": {true, false}, "> 0.9.1, < 0.10": {true, false}, "< 0.12.0-alpha1": {true, false},
		">= 0.12": {false, true}, "~> 1.3.0": {false, true}, "> 0.12.3, < 0.13": {false, true}, "> 1, < 1": {false, false},
	} {
		if old, modern := Allowed([]Requirement{{Constraint: constraint}}); [2]bool{old, modern} != want {
			t.Errorf("%q allows old: %t, modern: %t", constraint, old, modern)
		}
	}
}
