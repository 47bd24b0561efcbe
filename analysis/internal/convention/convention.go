// Package convention checks a module against the rules of tflint's Terraform ruleset.
// It reads a checked module, and infers nothing.
package convention

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// rule is one convention. It looks at the whole module or at each node of its files.
type rule struct {
	code        *diag.Code
	tflint      string // the name of the same rule there
	recommended bool
	module      func(*pass)
	node        func(*pass, site)
	// needsAll means that it reports what a module lacks, which a file that is broken or not there yet may hold.
	needsAll bool
}

var rules = []rule{
	{code: diag.CommentSyntax, tflint: "terraform_comment_syntax", module: commentSyntax},
	{code: diag.DotIndex, tflint: "terraform_deprecated_index", recommended: true, node: dotIndex},
	{code: diag.LoneInterpolation, tflint: "terraform_deprecated_interpolation", recommended: true, node: loneInterpolation},
	{code: diag.LookupWithoutDefault, tflint: "terraform_deprecated_lookup", recommended: true, node: lookupWithoutDefault},
	{code: diag.UndocumentedOutput, tflint: "terraform_documented_outputs", module: undocumented(module.Output)},
	{code: diag.UndocumentedVariable, tflint: "terraform_documented_variables", module: undocumented(module.Variable)},
	{code: diag.EmptyListComparison, tflint: "terraform_empty_list_equality", recommended: true, node: emptyListComparison},
	{code: diag.JSONArrayRoot, tflint: "terraform_json_syntax", recommended: true, module: jsonArrayRoot},
	{code: diag.UnpinnedSource, tflint: "terraform_module_pinned_source", recommended: true, module: unpinnedSource},
	{code: diag.FullClone, tflint: "terraform_module_shallow_clone", module: fullClone},
	{code: diag.UnpinnedVersion, tflint: "terraform_module_version", recommended: true, module: unpinnedVersion},
	{code: diag.Naming, tflint: "terraform_naming_convention", module: naming},
	{code: diag.ProviderRequirement, tflint: "terraform_required_providers", recommended: true, module: providerRequirement, needsAll: true},
	{code: diag.NoRequiredVersion, tflint: "terraform_required_version", recommended: true, module: noRequiredVersion, needsAll: true},
	{code: diag.ModuleStructure, tflint: "terraform_standard_module_structure", module: moduleStructure},
	{code: diag.UntypedVariable, tflint: "terraform_typed_variables", recommended: true, module: untypedVariable},
	{code: diag.UnusedProvider, tflint: "terraform_unused_required_providers", module: unusedProvider, needsAll: true},
	{code: diag.RemoteWorkspace, tflint: "terraform_workspace_remote", recommended: true, module: remoteWorkspace},
	// The checker reports unused variables and local values whatever the setting. This row adds the rest.
	{code: diag.Unused, tflint: "terraform_unused_declarations", recommended: true, module: unusedDeclarations, needsAll: true},
	// The checker reports these too, so their rows only let a tflint-ignore comment hide them.
	{code: diag.DuplicateKey, tflint: "terraform_map_duplicate_keys"},
	{code: diag.ConstantComparison, tflint: "terraform_empty_list_equality"},
}

// Selection says which conventions are on.
type Selection struct {
	Preset string // "all", "recommended", or "" for none
	// Graded holds the codes that the user gives a severity, which switches a convention on by itself.
	Graded map[*diag.Code]diag.Severity
}

func (s Selection) has(r rule) bool {
	_, isGraded := s.Graded[r.code]
	isGraded = isGraded && r.code != diag.Unused // that setting is older than the conventions, and keeps its meaning
	return isGraded || s.Preset == "all" || s.Preset == "recommended" && r.recommended
}

// Check adds a module's breaches of the selected conventions to what the checker found in it.
// From both it leaves out what a tflint-ignore comment hides.
func Check(result *check.Result, selection Selection, found []diag.Diagnostic) []diag.Diagnostic {
	m := result.Module
	// Terraform 0.11 needs the old spellings, and in Jinja the files are not those that Terraform reads.
	if m.Legacy || m.Templates != nil || len(m.Files) == 0 {
		return found
	}
	p := &pass{Module: m, result: result, checked: found}
	var walkers []rule
	for _, r := range rules {
		switch {
		case !selection.has(r), r.needsAll && (m.Broken || m.Partial || m.Generated):
		case r.node != nil:
			walkers = append(walkers, r)
		case r.module != nil:
			p.rule = r
			r.module(p)
		}
	}
	if len(walkers) > 0 {
		p.walk(func(s site) {
			for _, r := range walkers {
				p.rule = r
				r.node(p, s)
			}
		})
	}
	return slices.DeleteFunc(slices.Concat(found, p.found), func(d diag.Diagnostic) bool {
		i := slices.IndexFunc(rules, func(r rule) bool { return r.code == d.Code })
		return i >= 0 && d.Severity != diag.Error && p.isHidden(rules[i].tflint, d)
	})
}

// pass is the state of one module's check.
type pass struct {
	*module.Module
	result  *check.Result
	checked []diag.Diagnostic // what the checker found
	rule    rule              // the one that is running
	found   []diag.Diagnostic

	uses    map[string][]syntax.Location // of providers, by local name; made on demand
	ignores map[string][]ignoreComment   // by path; made on demand
}

// report records a breach of the running rule, and returns it for the caller to complete.
func (p *pass) report(at syntax.Location, format string, args ...any) *diag.Diagnostic {
	p.found = append(p.found, p.rule.code.At(at.Path, at.Span, format, args...))
	return &p.found[len(p.found)-1]
}

// declarations returns those of the kinds that parsed whole, without repeats.
func (p *pass) declarations(kinds ...module.Kind) (decls []*module.Decl) {
	for _, decl := range p.Decls {
		if slices.Contains(kinds, decl.Kind) && !decl.Shadowed && (decl.Body == nil || !decl.Body.Partial) {
			decls = append(decls, decl)
		}
	}
	return decls
}

// site is a node in a file, with its parent.
type site struct {
	file         *syntax.File
	node, parent syntax.Node
}

// walk visits each node of the module's files, parents first.
func (p *pass) walk(visit func(site)) {
	for _, file := range p.Files {
		var parent syntax.Node
		var enter func(syntax.Node) bool
		enter = func(node syntax.Node) bool {
			if node == parent {
				return true
			}
			visit(site{file, node, parent})
			outer := parent
			parent = node
			syntax.Walk(node, enter)
			parent = outer
			return false
		}
		syntax.Walk(file.Body, enter)
	}
}

func locate(file *syntax.File, node syntax.Node) syntax.Location {
	return syntax.Location{Path: file.Path, Span: node.Range()}
}

// replacement is a fix of one edit. JSON gets none, since its text would need escaping.
func replacement(title string, file *syntax.File, node syntax.Node, text string, safe bool) []diag.Fix {
	if file.Dialect != syntax.Native {
		return nil
	}
	return []diag.Fix{{Title: title, Edits: []syntax.Edit{{Location: locate(file, node), Text: text}}, Safe: safe}}
}
