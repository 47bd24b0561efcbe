// Package config reads .tfls.hcl. The file holds only constants,
// and none of them can name a program to run.
package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-pkgs/gitignore"
	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// FileName is the name of the configuration file.
const FileName = ".tfls.hcl"

// formatVersion is the newest version of the format, and that of a file which states none.
const formatVersion = 1

const off diag.Severity = 0

var severities = map[string]diag.Severity{"error": diag.Error, "warning": diag.Warning, "hint": diag.Hint, "off": off}

// Config is the usable settings of one file. It is immutable.
type Config struct {
	Path    string
	Flavor  string // "terraform", "opentofu" or ""
	Dialect string // "auto", "0.11", "modern" or ""
	Strict  bool
	Schemas []Schema
	// Exclude matches paths relative to the file's folder. It is nil without patterns.
	Exclude     *gitignore.Matcher
	Baseline    string // an absolute path, or ""
	Conventions string // "all", "recommended" or ""
	Severities  map[*diag.Code]diag.Severity
	Diagnostics []diag.Diagnostic

	workspaces []Workspace
}

// Schema is an absolute path to provider schemas, and where it is written.
type Schema struct {
	Path string
	Span syntax.Span
}

var settings = map[string]func(*Config, syntax.Expr){
	"version":     func(*Config, syntax.Expr) {}, // read before the others
	"flavor":      (*Config).readFlavor,
	"dialect":     (*Config).readDialect,
	"strict":      (*Config).readStrict,
	"schemas":     (*Config).readSchemas,
	"exclude":     (*Config).readExclude,
	"severity":    (*Config).readSeverity,
	"baseline":    (*Config).readBaseline,
	"conventions": (*Config).readConventions,
	"workspaces":  (*Config).readWorkspaces,
}

// Parse reads the file at an absolute path.
func Parse(path, text string) *Config {
	c := &Config{Path: path}
	parsed := parse.Native(path, text, nil)
	for _, d := range parsed.Diagnostics {
		d.Code, d.Fixes = diag.Config, nil
		c.Diagnostics = append(c.Diagnostics, d)
	}
	body := parsed.File.Body
	if !c.readVersion(body) {
		return c
	}
	names := slices.Sorted(maps.Keys(settings))
	for _, attribute := range body.Attributes {
		if read := settings[attribute.Name.Name]; read != nil {
			read(c, attribute.Value)
		} else {
			c.fail(attribute.Name, "unknown setting %q", attribute.Name.Name).Detail = advise(attribute.Name.Name, names)
		}
	}
	for _, block := range body.Blocks {
		c.fail(block.Type, "unexpected block %q", block.Type.Name).Detail = "Write each setting as name = value. " + advise("", names)
	}
	return c
}

// Grade gives diagnostics their configured severities and drops those that are off, in place.
func (c *Config) Grade(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	for i := range diagnostics {
		if severity, set := c.Severities[diagnostics[i].Code]; set {
			diagnostics[i].Severity = severity
		}
	}
	return slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity == off })
}

// Silences reports whether a pattern singles out a file from its folder. Such a file is still
// part of its module. A pattern for a whole folder only keeps the search out of it.
func (c *Config) Silences(path string) bool {
	return c.Excludes(path) && !c.Excludes(filepath.Join(filepath.Dir(path), "any"))
}

// Excludes reports whether a pattern matches a file, or a folder that holds it.
func (c *Config) Excludes(path string) bool {
	if c.Exclude == nil {
		return false
	}
	relative, err := filepath.Rel(filepath.Dir(c.Path), path)
	return err == nil && filepath.IsLocal(relative) && c.Exclude.MatchDetail(filepath.ToSlash(relative)).Ignored
}

// fail records an error, and returns it for the caller to complete.
func (c *Config) fail(at syntax.Node, format string, args ...any) *diag.Diagnostic {
	d := diag.Config.At(c.Path, at.Range(), format, args...)
	if _, reported := at.(*syntax.Bad); reported {
		return &d
	}
	c.Diagnostics = append(c.Diagnostics, d)
	return &c.Diagnostics[len(c.Diagnostics)-1]
}

func advise(name string, known []string) string {
	if near := diag.Nearest(name, known); near != "" {
		return "Did you mean " + strconv.Quote(near) + "?"
	}
	return "Use one of: " + strings.Join(known, ", ") + "."
}

// readVersion reports whether the rest of the file can be understood.
func (c *Config) readVersion(body *syntax.Body) bool {
	for _, attribute := range body.Attributes {
		if attribute.Name.Name != "version" {
			continue
		}
		if value, ok := constant(attribute.Value, cty.Number); !ok || !value.RawEquals(cty.NumberIntVal(formatVersion)) {
			c.fail(attribute.Value, "this tfls reads only version %d of %s", formatVersion, FileName).Detail =
				"Upgrade tfls, or set version = " + strconv.Itoa(formatVersion) + "."
			return false
		}
	}
	return true
}

func (c *Config) readFlavor(expr syntax.Expr) {
	c.Flavor, _ = c.choice(expr, "flavor", []string{"terraform", "opentofu"})
}

func (c *Config) readDialect(expr syntax.Expr) {
	c.Dialect, _ = c.choice(expr, "dialect", []string{"auto", "0.11", "modern"})
}

func (c *Config) readStrict(expr syntax.Expr) {
	if value, ok := constant(expr, cty.Bool); ok {
		c.Strict = value.True()
	} else {
		c.fail(expr, "the setting strict must be true or false")
	}
}

func (c *Config) readSchemas(expr syntax.Expr) {
	c.eachString(expr, "schemas", func(path string, at syntax.Expr) {
		c.Schemas = append(c.Schemas, Schema{c.absolute(path), at.Range()})
	})
}

func (c *Config) absolute(path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.Path), path)
}

func (c *Config) readBaseline(expr syntax.Expr) {
	if value, ok := constant(expr, cty.String); ok && value.AsString() != "" {
		c.Baseline = c.absolute(value.AsString())
	} else {
		c.fail(expr, "the setting baseline must be the path of a file, in quotes")
	}
}

func (c *Config) readConventions(expr syntax.Expr) {
	value, isBool := constant(expr, cty.Bool)
	if !isBool {
		c.Conventions, _ = c.choice(expr, "set of conventions", []string{"all", "recommended"})
	} else if value.True() {
		c.Conventions = "all"
	}
}

func (c *Config) readExclude(expr syntax.Expr) {
	c.Exclude = gitignore.New("")
	c.eachString(expr, "exclude", func(pattern string, at syntax.Expr) {
		if strings.HasPrefix(pattern, "../") {
			c.fail(at, "the pattern %q cannot match: a %s governs only its own folder and those below", pattern, FileName)
			return
		}
		if strings.HasPrefix(pattern, "./") { // git would match nothing, which nobody means
			pattern = pattern[1:]
		}
		known := len(c.Exclude.Errors())
		c.Exclude.AddPatterns([]byte(pattern), "")
		for _, fault := range c.Exclude.Errors()[known:] {
			c.fail(at, "invalid pattern %q: %s", pattern, fault.Message)
		}
	})
}

func (c *Config) readSeverity(expr syntax.Expr) {
	object, ok := expr.(*syntax.Object)
	if !ok {
		c.fail(expr, `the setting severity must be an object such as { %s = "off" }`, diag.InvalidIgnore.Name)
		return
	}
	c.Severities = map[*diag.Code]diag.Severity{}
	for _, item := range object.Items {
		code := c.code(item.Key)
		if name, ok := c.choice(item.Value, "severity", []string{"error", "warning", "hint", "off"}); ok && code != nil {
			c.Severities[code] = severities[name]
		}
	}
}

func (c *Config) code(key syntax.Expr) *diag.Code {
	name, ok := constant(key, cty.String)
	if !ok {
		c.fail(key, "a key of severity must be a diagnostic code")
		return nil
	}
	code := diag.Lookup(name.AsString())
	switch code {
	case nil:
		// Only a warning, so that a file written for a newer tfls still works.
		unknown := c.fail(key, "unknown diagnostic code %q", name.AsString())
		unknown.Severity, unknown.Detail = diag.Warning, diag.CodeAdvice(name.AsString())
	case diag.Config:
		c.fail(key, "the severity of %q cannot be changed", code.Name)
		return nil
	}
	return code
}

func (c *Config) choice(expr syntax.Expr, what string, known []string) (string, bool) {
	value, ok := constant(expr, cty.String)
	switch {
	case !ok:
		c.fail(expr, "the %s must be a quoted string", what).Detail = advise("", known)
	case !slices.Contains(known, value.AsString()):
		c.fail(expr, "unknown %s %q", what, value.AsString()).Detail = advise(value.AsString(), known)
	default:
		return value.AsString(), true
	}
	return "", false
}

func (c *Config) eachString(expr syntax.Expr, setting string, use func(string, syntax.Expr)) {
	list, ok := expr.(*syntax.Tuple)
	if !ok {
		c.fail(expr, "the setting %s must be a list of strings", setting)
		return
	}
	for _, item := range list.Elements {
		if value, ok := constant(item, cty.String); ok && value.AsString() != "" {
			use(value.AsString(), item)
		} else {
			c.fail(item, "each element of %s must be a constant string that is not empty", setting)
		}
	}
}

func constant(expr syntax.Expr, want cty.Type) (cty.Value, bool) {
	literal, ok := expr.(*syntax.Literal)
	if !ok || literal.Value.IsNull() || literal.Value.Type() != want {
		return cty.NilVal, false
	}
	return literal.Value, true
}
