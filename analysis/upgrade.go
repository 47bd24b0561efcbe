package analysis

import (
	"context"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/lang"
)

// Dialect is the generation of Terraform's language that a module is judged by.
type Dialect = lang.Dialect

// The dialects. With AutoDialect, a module is for Terraform 0.11 if its required_version rules out 0.12.
const (
	AutoDialect   = lang.AutoDialect
	LegacyDialect = lang.LegacyDialect
	ModernDialect = lang.ModernDialect
)

// DialectNamed returns the dialect that a setting calls "0.11" or "modern", and AutoDialect for any other name.
func DialectNamed(name string) Dialect { return lang.DialectNamed(name) }

// Upgrade is the outcome of rewriting modules for today's Terraform.
type Upgrade = engine.Upgrade

// Upgrade rewrites what is left of Terraform 0.11 in the folders' modules and variables files.
// It keeps comments, and changes nothing in its own result.
func (s *Snapshot) Upgrade(ctx context.Context, dirs []string) (*Upgrade, error) {
	return s.engine.Upgrade(ctx, dirs)
}
