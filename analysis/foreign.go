package analysis

import (
	"context"
	"errors"

	"tfls/analysis/internal/ide/action"
	"tfls/analysis/syntax"
)

// foreignFile is the HCL of another tool, such as Packer or Nomad. No query has anything to say about it.
type foreignFile struct{}

var errForeign = errors.New("no Terragrunt unit includes or reads this file, so tfls leaves it alone")

func (foreignFile) hover(context.Context, int) (*Hover, error)             { return nil, nil }
func (foreignFile) callAt(context.Context, int) (*OpenCall, error)         { return nil, nil }
func (foreignFile) definitions(context.Context, int) ([]Definition, error) { return nil, nil }
func (foreignFile) references(context.Context, int) ([]Reference, error)   { return nil, nil }
func (foreignFile) highlights(context.Context, int) ([]Reference, error)   { return nil, nil }
func (foreignFile) outline(context.Context) ([]Symbol, error)              { return nil, nil }
func (foreignFile) actionProviders() []action.Provider                     { return nil }
func (foreignFile) prepareRename(context.Context, int) (syntax.Ident, error) {
	return syntax.Ident{}, errForeign
}
func (foreignFile) rename(context.Context, int, string) ([]syntax.Edit, error) {
	return nil, errForeign
}
