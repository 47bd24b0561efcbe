package spec

import "fmt"

// Dialect is the generation of Terraform's language that a module is judged by.
type Dialect uint8

// The dialects. With AutoDialect, a module's required_version decides.
const (
	AutoDialect Dialect = iota
	LegacyDialect
	ModernDialect
)

func (d Dialect) String() string { return [...]string{"auto", "0.11", "modern"}[d] }

// ParseDialect reads a dialect's name. The empty name is AutoDialect.
func ParseDialect(name string) (Dialect, error) {
	for dialect := AutoDialect; dialect <= ModernDialect; dialect++ {
		if name == dialect.String() || name == "" {
			return dialect, nil
		}
	}
	return AutoDialect, fmt.Errorf("the dialect is auto, 0.11 or modern, not %q", name)
}
