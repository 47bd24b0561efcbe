package release

import "testing"

func TestAllowedOverlapsTheReleasesOfAFeature(t *testing.T) {
	for _, test := range []struct {
		constraints []string
		feature     Set
		want        bool
	}{
		{nil, Terraform("1.16"), true},
		{[]string{"no constraint"}, OpenTofu("1.12"), true},
		{[]string{">= 1.0"}, Terraform("1.16"), true},
		{[]string{"~> 1.5"}, Terraform("1.16"), true},
		{[]string{"~> 1.5.2"}, Terraform("1.6"), false},
		{[]string{"~> 1.5.2"}, Terraform("1.5"), true},
		{[]string{"1.5.7"}, OnlyOpenTofu, false},
		{[]string{">= 1.3", "< 1.16"}, Terraform("1.16"), false},
		{[]string{">= 1.3", "< 1.16"}, Since("1.16", "1.12"), true},
		{[]string{"<= 1.16.0"}, Terraform("1.16"), true},
		{[]string{"> 1.9.3, < 1.10"}, Terraform("1.9"), true},
		{[]string{"= 1.16.0-rc2"}, Terraform("1.16"), true},
		{[]string{"~> 0.13"}, Inherited("1.1"), false},
		{[]string{">= 2"}, Known, false},
		{[]string{">= 2"}, Terraform("1.16"), true},
		{[]string{">= 1.13"}, Known.Intersect(OnlyOpenTofu), false},
		{[]string{">= 1.13"}, Known.Intersect(OnlyTerraform), true},
	} {
		if got := Allowed(test.constraints).Overlaps(test.feature); got != test.want {
			t.Errorf("%q overlaps %s: got %t", test.constraints, test.feature, got)
		}
	}
}

func TestStringNamesEachToolsRange(t *testing.T) {
	for want, set := range map[string]Set{
		"Terraform 1.16 or later, or OpenTofu 1.12 or later": Since("1.16", "1.12"),
		"Terraform 1.1 or later, or OpenTofu":                Inherited("1.1"),
		"Terraform before 0.15":                              OnlyTerraform.Without(Terraform("0.15")),
	} {
		if got := set.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
