package lang

// Dialect is the generation of Terraform's language that a module is judged by.
type Dialect uint8

// The dialects. With AutoDialect, a module's required_version decides.
const (
	AutoDialect Dialect = iota
	LegacyDialect
	ModernDialect
)

// DialectNamed returns the dialect that a setting calls "0.11" or "modern", and AutoDialect for any other name.
func DialectNamed(name string) Dialect {
	return map[string]Dialect{"0.11": LegacyDialect, "modern": ModernDialect}[name]
}
