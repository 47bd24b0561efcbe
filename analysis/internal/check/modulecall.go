package check

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

func (c *declChecker) callHead() {
	c.unit.volatile = true
	repeat := c.repetition()
	c.unit.repeat = repeat
	child, otherwise := c.child()
	c.unit.child = child
	if child == nil {
		c.unit.value = repeat.instances(otherwise)
		return
	}
	if c.isRecording() {
		c.facts.Children[c.decl] = child
		return // the head has its value already, and the body records the inputs
	}
	label := &types.Label{Name: c.decl.String()}
	// Two modules may read each other's outputs, so this stands while the inputs are typed.
	c.unit.value = repeat.instances(child.Outputs.WithLabel(label))
	some, known := repeat.presence()
	if !c.mayInstantiate() || c.decl.Body.Partial || known && !some || c.isEarly() || c.isPastDeploymentLimit() {
		return
	}
	repeat.bindAny(c)
	given := Given{Values: c.passedValues(child), Workspace: c.Workspace, Deferred: c.Deferred || c.dependsOnResource()}
	instance := c.Host.Instance(child, given, c.fanOutPerCall())
	c.unit.value = repeat.instances(instance.Outputs.WithLabel(label))
	c.unit.claims = instance.claims
	if !known {
		c.level++
	}
	for _, failure := range instance.Failures {
		c.reportInstanceFailure(failure)
	}
	if known && (!c.isInstance() || c.IsScenario) {
		c.checkCallByInstance(child, given, instance.Failures)
	}
}

// checkCallByInstance runs the child with the inputs of each instance of the current call, where those differ from any instance's.
func (c *declChecker) checkCallByInstance(child *Result, given Given, reported []Failure) {
	isRepeated := c.unit.repeat.count != nil || c.unit.repeat.forEach != nil
	if !isRepeated || !astutil.Any(c.decl.Body, variesByInstance) {
		return
	}
	// The inputs read what they have read already.
	reads := len(c.unit.reads)
	tried := map[uint64]bool{given.Digest(): true}
	c.eachInstance(func(string) {
		if len(tried) > limit.CallInstances {
			return
		}
		given.Values = c.inputs(child)
		digest := given.Digest()
		if tried[digest] {
			return
		}
		tried[digest] = true
		for _, failure := range c.Host.Instance(child, given, c.fanOutPerCall()).Failures {
			if !slices.ContainsFunc(reported, func(old Failure) bool { return old.Location == failure.Location }) {
				reported = append(slices.Clip(reported), failure)
				c.reportInstanceFailure(failure)
			}
		}
	})
	c.unit.reads = c.unit.reads[:reads]
}

// repositoryPage matches the address of a repository on a host that serves no module for it.
var repositoryPage = lazy.Regexp(`^https://github\.com/[\w.-]+/[\w.-]+(//[^?]*)?(\?ref=.*)?$`)

// mayInstantiate reports whether an instance's remaining budget, with some slack, allows checking its calls for their inputs.
func (c *Checker) mayInstantiate() bool {
	const slack = 8
	return !c.isInstance() || c.FanOut*slack >= c.Module.Calls
}

// fanOutPerCall shares an instance's budget among its calls, so that a chain of modules
// that each call the next twice costs no more than a straight one.
func (c *Checker) fanOutPerCall() int {
	if !c.isInstance() {
		return c.FanOut
	}
	return c.FanOut / c.Module.Calls
}

// child finds the module that the current call names. Without one, it says what its outputs are.
func (c *declChecker) child() (*Result, *types.Type) {
	if c.decl.CallsStack() {
		return c.calledStack(), types.UnknownBecause(types.NotInstalled)
	}
	version := c.textArgument("version")
	attribute := c.enter("source")
	if attribute == nil {
		return nil, failed
	}
	source, literal := syntax.StringOf(attribute.Value)
	if literal && c.isInstance() {
		// An instance holds only while its general result does, which has asked the host already.
		if child := c.General.heads[c.decl.Index].child; child != nil {
			return child, nil
		}
	}
	if !literal {
		var known bool
		source, known = c.evalEarly(attribute.Value, &earlyMode{defaults: true}).AsString()
		if !known {
			return nil, types.UnknownBecause(types.NotInstalled)
		}
	}
	child, err := c.Host.Child(c.decl.Name, source, version)
	span := attribute.Value.Range()
	var absence Absence
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(child.Module.Files) == 0 {
		absence = c.Host.WhyAbsent(source)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(source, ".terraform/modules/"):
		c.report(diag.ModuleNotInstalled, span, "%q lies in a module that is not installed, so its inputs and outputs are not checked", source).
			explain("Run terraform get, or terraform init, in the root module.")
	case absence.Submodule != "":
		c.reportMissingSubmodule(span, absence.Submodule)
	case err == nil:
		return child, nil
	case errors.Is(err, ErrNotInstalled) && literal && lacksPathPrefix(source):
		f := c.report(diag.MissingModule, span, "%q is neither a registry address nor a local path, which starts with ./ or ../", source)
		if at := resolve.Unquoted(attribute.Value, source).Start; c.Host.Exists(filepath.Join(c.Module.Dir, source)) && at > span.Start {
			edit := syntax.Edit{Location: syntax.Location{Path: f.Path, Span: syntax.Span{Start: at, End: at}}, Text: "./"}
			f.Fixes = []diag.Fix{{Title: "Start the path with ./", Edits: []syntax.Edit{edit}}}
		}
		if c.file.Dialect == syntax.Legacy {
			f.withdraw()
		}
	case errors.Is(err, ErrNotInstalled) && repositoryPage().MatchString(source):
		c.report(diag.MissingModule, span, "without git:: before it, this source is fetched as a web page, and not cloned").demote()
	case errors.Is(err, ErrNotInstalled):
		f := c.report(diag.ModuleNotInstalled, span, "the module %q is not installed, so its inputs and outputs are not checked", redact(source))
		f.explain("Run `tfls get`, or `terraform get` in the root module.")
		f.Gap = &diag.Gap{Subject: redact(source), Command: diag.GetCommand}
	case errors.Is(err, ErrLongChain):
		c.report(diag.Limit, span,
			"module calls nest deeper than the limit of %d from here, so this one is not checked", limit.ModuleDepth).Severity = diag.Notice
		return nil, failed
	case errors.Is(err, ErrTooDeep) || !literal:
	case errors.Is(err, ErrRecursive):
		c.report(diag.Cycle, span, "the module %q leads back to this one, so the calls would never end", source)
	case errors.Is(err, fs.ErrNotExist):
		f := c.report(diag.MissingModule, span, "there is no folder %q", source)
		if absence.Ignored {
			f.explain("Git ignores that path, so a build step may make it.")
		}
		if c.Module.Extended || absence.Ignored {
			f.demote()
		}
	default:
		c.report(diag.MissingModule, span, "the folder %q cannot be read: %v", source, errors.Unwrap(err))
	}
	return nil, types.UnknownBecause(types.NotInstalled)
}

// redact drops the credentials and query of a remote source, which must not reach a CI log.
func redact(source string) string {
	source, _, _ = strings.Cut(source, "?")
	if scheme, rest, ok := strings.Cut(source, "://"); ok {
		if at := strings.Index(rest, "@"); at >= 0 && !strings.Contains(rest[:at], "/") {
			return scheme + "://" + rest[at+1:]
		}
	}
	return source
}

// inputs types the values that the current call passes. The body checks them.
func (c *declChecker) inputs(child *Result) map[string]*types.Type {
	if c.decl.Kind != lang.CallKind {
		return c.stackInputValues(child)
	}
	values := make(map[string]*types.Type, len(c.decl.Body.Attributes))
	for _, attribute := range c.decl.Body.Attributes {
		if variable := child.Variable(attribute.Name.Name); variable != nil {
			c.file = c.decl.FileOf(attribute, c.decl.File)
			values[attribute.Name.Name] = c.peek(attribute.Value)
		} else if meta, _ := lang.Module.Blocks["module"].Body.Arg(attribute.Name.Name); meta == nil {
			c.unit.volatile = true // what it is taken for depends on the budget
			if !c.mayCompare(len(child.Inputs().Args)) {
				continue
			}
			// A misspelt input leaves another at its default, which is the same mistake.
			if near := diag.Nearest(attribute.Name.Name, child.Inputs().ArgNames()); near != "" && values[near] == nil {
				values[near] = failed
			}
		}
	}
	return values
}

// reportInstanceFailure reports, at the call, a fault that the child meets with these inputs.
func (c *declChecker) reportInstanceFailure(failure Failure) {
	c.file = c.decl.File
	span := c.decl.NameAt().Span
	if len(failure.Inputs) == 1 {
		if attribute := c.enterInput(failure.Inputs[0]); attribute != nil {
			span = attribute.Value.Range()
		}
	}
	d := failure.AtCaller(syntax.Location{Path: c.file.Path, Span: span}, c.decl.String())
	f := c.reportIfReached(d.Code, span, "")
	f.Diagnostic = d
	c.blameInput(f, failure)
}

// checkEarly checks an argument that is evaluated when modules are installed.
func (c *bodyChecker) checkEarly(attribute *syntax.Attribute, arg *lang.Arg) {
	mark := len(c.unit.reads)
	value := c.eval(attribute.Value)
	c.convert(attribute.Value, value, arg.Type, subject{"the argument", attribute.Name.Name}, nil)
	if arg.Use == lang.Early && value.Marks()&(types.Sensitive|types.Ephemeral) != 0 {
		c.reportIfRefused(release.OnlyOpenTofu, diag.ExposedSecret, attribute.Value.Range(),
			"%s cannot take a sensitive or ephemeral value", attribute.Name.Name)
	}
	if _, literal := attribute.Value.(*syntax.Literal); literal || c.Module.Newer {
		return
	}
	for _, r := range c.unit.reads[mark:] {
		if !resolve.IsEarly(r.address.Kind) {
			c.report(
				diag.InvalidReference,
				attribute.Value.Range(),
				"%s is needed before anything is planned, so it cannot depend on %s",
				attribute.Name.Name,
				r.address,
			)
			return
		}
	}
	mode := &earlyMode{defaults: true}
	c.evalEarly(attribute.Value, mode)
	for _, decl := range mode.variables {
		if c.Module.Flavor == lang.Terraform && !c.head(decl).variable.Const {
			c.report(diag.InvalidReference, attribute.Value.Range(),
				"%s can use %s only if that is declared with const = true", attribute.Name.Name, decl.Address).
				relate(decl.NameAt(), "declared here")
			return
		}
	}
}
