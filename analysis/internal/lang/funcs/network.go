package funcs

import (
	"net/netip"
	"strings"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfls/analysis/types"
)

func networkTable() []entry {
	network := func(compute folder) behaviour {
		return behaviour{rule: checkPrefix, fold: unless(hasOddAddress, compute)}
	}
	return []entry{
		{"cidrcontains(containing_prefix string, contained_ip_or_prefix string) bool", "Tests whether a network holds an address or a smaller network.",
			network(foldNetworkContains)},
		{"cidrhost(prefix string, hostnum number) string", "Gives the address of a numbered host in a network.", network(cidr.HostFunc.Call)},
		{"cidrnetmask(prefix string) string", "Gives the dotted mask of an IPv4 network.", network(foldNetmask)},
		{"cidrsubnet(prefix string, newbits number, netnum number) string", "Gives a numbered subnet of a network.",
			network(unless(hasOddBits, cidr.SubnetFunc.Call))},
		{"cidrsubnets(prefix string, newbits ...number) list(string)", "Lays out consecutive subnets of a network.", network(cidr.SubnetsFunc.Call)},
	}
}

// checkPrefix finds a bad network even when the other arguments are not constant.
func checkPrefix(c call) (*types.Type, *Fault) {
	if text, ok := c.args[0].AsString(); ok && !isOddAddress(text) {
		if _, err := netip.ParsePrefix(text); err != nil {
			return nil, valueFault(0, c.args[0], `expected a network such as "10.0.0.0/16", found %s`, c.args[0].Describe())
		}
	}
	return nil, nil
}

// isOddAddress picks out numbers with leading zeros, which Terraform reads and Go's
// library does not, and IPv4 addresses written as IPv6.
func isOddAddress(text string) bool {
	if strings.Contains(text, ":") && (strings.Contains(text, ".") || strings.Contains(text, "00000")) {
		return true
	}
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '0' && isDigit(text[i+1]) && (i == 0 || text[i-1] == '.' || text[i-1] == '/') {
			return true
		}
	}
	return false
}

func hasOddAddress(args []cty.Value) bool { return isOddAddress(args[0].AsString()) }

// hasOddBits picks out the subnets on which the library and Terraform may disagree.
func hasOddBits(args []cty.Value) bool {
	bits, _ := args[1].AsBigFloat().Float64()
	return bits < 0 || args[2].AsBigFloat().Sign() < 0 || bits > 32 && strings.Contains(args[0].AsString(), ":")
}

func foldNetmask(args []cty.Value) (cty.Value, error) {
	if strings.Contains(args[0].AsString(), ":") {
		return cty.NilVal, function.NewArgErrorf(0, "an IPv6 network has no mask")
	}
	return cidr.NetmaskFunc.Call(args)
}

func foldNetworkContains(args []cty.Value) (cty.Value, error) {
	outer, err := netip.ParsePrefix(args[0].AsString())
	text := args[1].AsString()
	if err != nil || isOddAddress(text) {
		return cty.NilVal, errNotFolded
	}
	inner, err := netip.ParsePrefix(text)
	if address, bad := netip.ParseAddr(text); bad == nil {
		inner, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(1, "%q is neither an address nor a network", text)
	}
	if inner.Addr().Is4() != outer.Addr().Is4() {
		return cty.NilVal, function.NewArgErrorf(1, "one address is IPv4 and the other IPv6")
	}
	return cty.BoolVal(outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())), nil
}

func isDigit(char byte) bool { return '0' <= char && char <= '9' }
