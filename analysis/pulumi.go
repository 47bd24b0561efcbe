package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfls/analysis/internal/dialect/pulumi"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/ide/navigate"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// Package is a package that a Pulumi program uses, and the schema that it gets.
type Package struct {
	Need   schema.PackageNeed
	Choice schema.PackageChoice
}

// Packages lists the packages of a folder's Pulumi program, by name and version.
func (s *Snapshot) Packages(dir string) (packages []Package) {
	if program := s.engine.Pulumi(dir); program != nil {
		for _, need := range program.Needs() {
			packages = append(packages, Package{need, program.SchemaOf(need)})
		}
	}
	return packages
}

// Origin says where the schema comes from, in the terms of providers.
func (p Package) Origin() schema.Origin {
	switch {
	case p.Choice.Package == nil:
		return schema.None
	case p.Choice.Origin == "given":
		return schema.Given
	}
	return schema.Cached
}

// Reason says in a sentence why the package gets its schema.
func (p Package) Reason() string {
	switch wanted := p.Need.SchemaVersion(); {
	case p.Origin() == schema.None:
		return "no schema is given or cached; run `tfls schema sync`"
	case p.Origin() == schema.Given:
		return "given in " + p.Choice.Path
	case !p.Choice.Exact:
		return fmt.Sprintf("the program asks for %s, which is not cached; run `tfls schema sync`", wanted)
	case wanted == "":
		return "the newest that is cached, as the program asks for no version"
	}
	return "the version that the program asks for"
}

type (
	// PulumiCompletion is what may be written at a cursor in a Pulumi program.
	PulumiCompletion = pulumi.Completion
	// PulumiCandidate is one thing that may be written there.
	PulumiCandidate = pulumi.Candidate
)

// PulumiCompletionAt returns nil unless the file has a name that Pulumi reads. The candidates are neither filtered nor ordered.
func (s *Snapshot) PulumiCompletionAt(path string, offset int) *PulumiCompletion {
	if program := s.engine.PulumiOf(path); program != nil {
		return new(program.Complete(path, offset))
	} else if source.IsPulumi(path) {
		return &PulumiCompletion{}
	}
	return nil
}

// PulumiOfferKind says what a candidate names, in the terms that all dialects share.
func PulumiOfferKind(c PulumiCandidate) OfferKind { return pulumiOfferKinds[c.Kind] }

var pulumiOfferKinds = map[pulumi.CandidateKind]OfferKind{
	pulumi.Keyword: OfferKeyword, pulumi.Property: OfferAttribute, pulumi.Constant: OfferConstant, pulumi.Function: OfferFunction,
	pulumi.ResourceType: OfferResourceType, pulumi.Package: OfferProvider, pulumi.Variable: OfferVariable, pulumi.Resource: OfferResource,
}

// pulumiFile is a file with a name that Pulumi reads.
type pulumiFile struct {
	program *pulumi.Program // nil if the file is part of none
	path    string
}

func (f pulumiFile) hover(_ context.Context, offset int) (*Hover, error) {
	if f.program != nil {
		if found, ok := f.program.Hover(f.path, offset); ok {
			return &Hover{Span: found.Span, Signature: found.Signature, Doc: found.Doc, Plain: found.Plain}, nil
		}
	}
	return nil, nil
}

func (pulumiFile) callAt(context.Context, int) (*OpenCall, error) { return nil, nil }

func (f pulumiFile) definitions(_ context.Context, offset int) ([]Definition, error) {
	return navigate.PulumiDefinitions(f.program, f.path, offset), nil
}

func (f pulumiFile) references(_ context.Context, offset int) ([]Reference, error) {
	return navigate.PulumiReferences(f.program, f.path, offset), nil
}

func (f pulumiFile) highlights(ctx context.Context, offset int) ([]Reference, error) {
	all, err := f.references(ctx, offset)
	return slices.DeleteFunc(all, func(r Reference) bool { return r.Path != f.path }), err
}

func (f pulumiFile) outline(context.Context) ([]Symbol, error) {
	return navigate.PulumiOutline(f.program, f.path), nil
}

var errNoProgram = errors.New("this file is no part of a Pulumi YAML program")

func (f pulumiFile) prepareRename(_ context.Context, offset int) (syntax.Ident, error) {
	if f.program == nil {
		return syntax.Ident{}, errNoProgram
	}
	span, err := f.program.PrepareRename(f.path, offset)
	if err != nil {
		return syntax.Ident{}, err
	}
	return syntax.Ident{Span: span, Name: f.program.Text(f.path)[span.Start:span.End]}, nil
}

func (f pulumiFile) rename(_ context.Context, offset int, name string) ([]syntax.Edit, error) {
	if f.program == nil {
		return nil, errNoProgram
	}
	return f.program.Rename(f.path, offset, name)
}

// actionProviders returns those that need no Terraform tree.
func (pulumiFile) actionProviders() []action.Provider {
	return []action.Provider{action.QuickFixes, action.Suppressions, action.AllSafeFixes}
}
