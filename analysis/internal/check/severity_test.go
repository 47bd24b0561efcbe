package check

import "testing"

func TestSlips(t *testing.T) {
	for _, test := range []struct {
		written, near           string
		isNameSlip, isValueSlip bool
	}{
		{"cidr_blok", "cidr_block", true, true}, {"cidrBlock", "cidr_block", true, true}, {"Enabled", "ENABLED", true, true},
		{"privtae_subnts", "private_subnets", true, true}, {"t3.mciro", "t3.micro", true, true}, {"GP3", "gp3", true, true},
		{"subnet_id", "subnet_ids", true, false}, {"Premium_ZRS", "Premium_LRS", true, false}, {"c5ad.large", "c5a.large", true, false},
		{"subnet_ids", "subnet_id", false, false}, {"ipv6_pool", "ipv4_pool", false, false}, {"max_size", "min_size", false, false},
		{"password_wo", "password", false, false}, {"decryption", "encryption", false, false}, {"1.10", "11.0", false, false},
		{"anything", "", false, false},
	} {
		name, value := claimOfName(test.written, test.near), claimOfValue(test.written, test.near)
		if (name == misspelt) != test.isNameSlip || (value == misspelt) != test.isValueSlip {
			t.Errorf("%+v: got claims %d and %d", test, name, value)
		}
	}
}
