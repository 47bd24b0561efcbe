package server

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"tfls/schema"
)

const (
	methodSchemas        = "tfls/schemas"
	methodSchemasChanged = "tfls/schemasChanged"
)

func init() { register(feature{requests: requests{methodSchemas: handle(listSchemas)}}) }

type schemasParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}

type schemasResult struct {
	Providers []providerSchema `json:"providers"`
}

// providerSchema says which schema a provider gets, and why.
type providerSchema struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Version string `json:"version"`
	Source  string `json:"source"`
	Exact   bool   `json:"exact"`
	Reason  string `json:"reason"`
}

func listSchemas(_ context.Context, r *request, params *schemasParams) (*schemasResult, error) {
	r.server.syncer.isListening.Store(true)
	return &schemasResult{r.schemasOf(filepath.Dir(r.path(params.TextDocument.URI)))}, nil
}

func (st *state) schemasOf(dir string) (schemas []providerSchema) {
	for _, provider := range st.snapshot.Providers(dir) {
		choice := provider.Choice
		entry := providerSchema{Name: provider.Name, Address: provider.Address.String(), Source: choice.Origin.String(), Reason: choice.Reason}
		if choice.Provider != nil {
			entry.Version, entry.Exact = choice.Provider.Version, choice.Fit == schema.Exact
		}
		schemas = append(schemas, entry)
	}
	for _, used := range st.snapshot.Packages(dir) {
		schemas = append(schemas, providerSchema{
			Name: used.Need.Name, Address: "pulumi/" + used.Need.Name, Version: used.Choice.Version,
			Source: used.Origin().String(), Exact: used.Choice.Exact, Reason: used.Reason(),
		})
	}
	return schemas
}

// reviewSchemas follows each check of the open folders. Only those that were checked can have other schemas.
func (s *server) reviewSchemas(st *state, dirs []string, checked map[string]bool) {
	chosen := map[string][]providerSchema{}
	for _, dir := range dirs {
		if !checked[dir] {
			chosen[dir] = s.syncer.chosen[dir]
			continue
		}
		chosen[dir] = st.schemasOf(dir)
		if slices.ContainsFunc(chosen[dir], func(p providerSchema) bool { return !p.Exact }) {
			s.offerSync(st, dir)
		}
	}
	before := s.syncer.chosen
	s.syncer.chosen = chosen
	// A client that has never asked does not know the notification.
	if s.syncer.isListening.Load() && !maps.EqualFunc(before, chosen, slices.Equal) {
		s.conn.Notify(methodSchemasChanged, struct{}{})
	}
}
