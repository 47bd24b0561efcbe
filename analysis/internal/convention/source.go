package convention

import (
	"net/url"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// The rules about where modules come from. No message quotes a source, which may hold a password.

var (
	repositorySource = lazy.Regexp(`^(git::|hg::|git://|git@|github\.com/|bitbucket\.org/)`)
	registrySource   = lazy.Regexp(`^([\w-]+(\.[\w-]+)+(:\d+)?/)?[\w-]+/[\w-]+/[a-z0-9]+(//.*)?$`)
	credentials      = lazy.Regexp(`https?://[^/]*@|://[^/]*:[^/]*@|sshkey=`)
	commitHash       = lazy.Regexp(`^[0-9a-f]{4,64}$`)
)

var defaultBranches = []string{"main", "master", "default", "develop"}

// repositoryCall is a call of a module in git or Mercurial.
type repositoryCall struct {
	name   string
	file   *syntax.File
	expr   syntax.Expr
	source string
	query  url.Values
}

func (p *pass) repositoryCalls() (calls []repositoryCall) {
	for _, decl := range p.declarations(module.Call) {
		source := module.StringArgument(decl.Body, "source")
		if !repositorySource().MatchString(source) {
			continue
		}
		_, rawQuery, _ := strings.Cut(source, "?")
		query, _ := url.ParseQuery(rawQuery) // it holds the parameters that are well formed
		attribute := decl.Body.Attribute("source")
		calls = append(calls, repositoryCall{decl.Name, decl.FileOf(attribute, decl.File), attribute.Value, source, query})
	}
	return calls
}

func (p *pass) reportSource(call repositoryCall, fault string) *diag.Diagnostic {
	d := p.report(locate(call.file, call.expr), "the source of module.%s %s", call.name, fault)
	d.Secret = credentials().MatchString(call.source)
	return d
}

func unpinnedSource(p *pass) {
	for _, call := range p.repositoryCalls() {
		revision := call.query.Get("ref")
		if revision == "" {
			revision = call.query.Get("rev")
		}
		if revision == "" {
			p.reportSource(call, "is not pinned to a tag or commit")
		} else if slices.Contains(defaultBranches, revision) {
			p.reportSource(call, "follows the branch "+revision+", which moves")
		}
	}
}

func fullClone(p *pass) {
	for _, call := range p.repositoryCalls() {
		ref := call.query.Get("ref")
		if ref == "" || commitHash().MatchString(ref) || call.query.Get("depth") == "1" || strings.HasPrefix(call.source, "hg::") {
			continue
		}
		d := p.reportSource(call, "lacks depth=1, so all its history is cloned")
		if mark := strings.IndexByte(astutil.TextOf(call.file, call.expr), '?'); mark >= 0 && !call.query.Has("depth") {
			// It is not safe: a changed source must be installed again.
			d.Fixes = replacement("Add depth=1", call.file, syntax.Span{}.Shift(call.expr.Range().Start+mark+1), "depth=1&", false)
		}
	}
}

func unpinnedVersion(p *pass) {
	for _, decl := range p.declarations(module.Call) {
		source := module.StringArgument(decl.Body, "source")
		if registrySource().MatchString(source) && !repositorySource().MatchString(source) && decl.Body.Attribute("version") == nil {
			p.report(decl.NameAt(), "%s is from a registry and has no version", decl.Address)
		}
	}
}
