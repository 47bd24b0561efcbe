package module

import "strings"

// ProviderNameRule says what IsProviderName asks of a name.
const ProviderNameRule = "A provider's local name holds only lower-case letters, digits and single dashes between them."

// IsProviderName reports whether an identifier may be the local name of a provider.
func IsProviderName(name string) bool {
	return name == strings.ToLower(name) && !strings.Contains(name, "_") && !strings.Contains(name, "--") && strings.Trim(name, "-") == name
}
