package action

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// uses returns the references to a variable or local in the site's module. It also reports whether
// that is surely all of them, which it is not if some text did not parse or is in another dialect.
func (s site) uses(address module.Address) (uses []site, all bool) {
	all = !s.Module.Partial && !s.Module.Generated && s.Module.Templates == nil
	if s.Module.Language.IsTerragrunt() {
		// Another file can read the locals of one that it includes or reads.
		all = all && !s.Snapshot.IsShared(s.Path)
	}
	for _, file := range s.Module.Files {
		first := strings.Index(file.Text, address.Name)
		if first < 0 {
			continue
		}
		span := syntax.Span{Start: first, End: strings.LastIndex(file.Text, address.Name) + len(address.Name)}
		in, ok := siteAt(s.Ctx, s.Snapshot, syntax.Location{Path: file.Path, Span: span})
		all = all && ok && (!s.Module.Broken || len(s.Snapshot.Parse(file.Path).Diagnostics) == 0)
		if !ok {
			continue
		}
		body := *in.Body
		if in.Dialect == syntax.Native && !in.Module.Language.IsTerragrunt() {
			body.Blocks = slices.DeleteFunc(slices.Clone(body.Blocks), func(block *syntax.Block) bool {
				return block.End < span.Start || span.End < block.Start
			})
		}
		resolve.InFile(in.Module, in.File).EachReference(file.Path, &body, func(r resolve.Reference, _ []syntax.Expr) {
			switch {
			case r.Meaning == resolve.Incomplete && in.Module.Language.Prefix(r.Root.Name) == address.Kind:
				all = false // Terragrunt lets a file use all its locals as one object
			case r.Address != address:
			case in.Facts.References[r.Last] == address:
				uses = append(uses, in.over(r.Span()))
			default:
				all = false // the checker did not come here
			}
		})
	}
	return uses, all
}

// isInTests reports whether one of the module's test, query or deployment files has a word. They can name locals and variables.
func (s site) isInTests(word string) bool {
	return slices.ContainsFunc(
		slices.Concat(
			s.filesIn(s.Module.Dir, source.Test),
			s.filesIn(filepath.Join(s.Module.Dir, "tests"), source.Test),
			s.filesIn(s.Module.Dir, source.Declaring),
		),
		func(file *syntax.File) bool {
			if s.Module.LanguageOf(file.Path) == s.Module.Language && s.Module.Language.IsStacks() {
				return false
			}
			for at := 0; at < len(file.Text); at++ {
				if end := lexical.NameEnd(file.Text, at); file.Text[at:end] == word {
					return true
				} else if end > at {
					at = end - 1
				}
			}
			return false
		},
	)
}

func (s site) filesIn(dir string, role source.Role) (files []*syntax.File) {
	names, _ := s.Snapshot.View.List(dir)
	for _, name := range names {
		if source.KindOf(name).Role == role {
			files = append(files, s.Snapshot.Parse(filepath.Join(dir, name)).File)
		}
	}
	return files
}
