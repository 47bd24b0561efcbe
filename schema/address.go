package schema

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	terraformRegistry = "registry.terraform.io"
	openTofuRegistry  = "registry.opentofu.org"
	defaultNamespace  = "hashicorp"
)

// Address is a provider's source address, in lower case.
type Address struct {
	Host      string // "" if not written: the registry of whichever tool runs the module
	Namespace string
	Name      string
}

// ParseAddress reads "name", "namespace/name" or "host/namespace/name". The
// namespace defaults to hashicorp.
func ParseAddress(source string) (Address, error) {
	parts := strings.Split(strings.ToLower(source), "/")
	if len(parts) > 3 || slices.Contains(parts, "") {
		return Address{}, fmt.Errorf("provider source %q must have the form [hostname/][namespace/]name", source)
	}
	address := Address{Namespace: defaultNamespace, Name: parts[len(parts)-1]}
	// "-" is how Terraform 0.13 wrote the namespace of a provider that had none.
	if len(parts) > 1 && parts[len(parts)-2] != "-" {
		address.Namespace = parts[len(parts)-2]
	}
	if len(parts) == 3 {
		address.Host = strings.TrimSuffix(parts[0], ":443")
	}
	if err := address.validate(); err != nil {
		return Address{}, fmt.Errorf("provider source %q has %w", source, err)
	}
	return address, nil
}

// String writes the address as a source argument would.
func (a Address) String() string {
	if a.Host == "" {
		return a.Namespace + "/" + a.Name
	}
	return a.Host + "/" + a.Namespace + "/" + a.Name
}

// validate also makes each part safe to use as a folder name.
func (a Address) validate() error {
	const rule = "it may hold only letters, digits and inner dashes"
	switch {
	case a.Host != "" && !isWord(a.Host, "-.:"):
		return fmt.Errorf("an invalid hostname %q", a.Host)
	case !isWord(a.Namespace, "-_"):
		return fmt.Errorf("an invalid namespace %q: %s", a.Namespace, rule)
	case !isWord(a.Name, "-_"):
		return fmt.Errorf("an invalid name %q: %s", a.Name, rule)
	}
	return nil
}

// isWord reports whether s is letters and digits, with the given punctuation inside.
func isWord(s, punctuation string) bool {
	return s != "" && strings.Trim(s, punctuation) == s && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune(punctuation, r)
	})
}

func (a Address) isPublic() bool {
	return a.Host == "" || a.Host == terraformRegistry || a.Host == openTofuRegistry
}

// canonical is equal for all the addresses under which the public registries serve one provider.
func (a Address) canonical() Address {
	if a.isPublic() {
		a.Host = ""
		if a.Namespace == "opentofu" {
			a.Namespace = defaultNamespace
		}
	}
	return a
}

// spellings lists the full addresses with the same canonical form, a's own first.
func (a Address) spellings() []Address {
	var all []Address
	if a.Host != "" {
		all = append(all, a)
	}
	if !a.isPublic() {
		return all
	}
	namespace := a.canonical().Namespace
	others := []Address{{terraformRegistry, namespace, a.Name}, {openTofuRegistry, namespace, a.Name}}
	if namespace == defaultNamespace {
		others = append(others, Address{openTofuRegistry, "opentofu", a.Name})
	}
	return append(all, slices.DeleteFunc(others, func(other Address) bool { return other == a })...)
}

// isCore reports whether a names the provider inside Terraform itself. The local name
// "terraform" implies it, so the default namespace counts too.
func (a Address) isCore() bool {
	return a == Address{"terraform.io", "builtin", "terraform"} || a.canonical() == Address{"", defaultNamespace, "terraform"}
}
