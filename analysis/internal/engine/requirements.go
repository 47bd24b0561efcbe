package engine

import (
	"fmt"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/module"
	"tfls/schema"
)

// requirements are version constraints on one provider.
type requirements []check.Requirement

func byProvider(all []check.Requirement) map[schema.Address]requirements {
	grouped := map[schema.Address]requirements{}
	for _, requirement := range all {
		grouped[requirement.Address] = append(grouped[requirement.Address], requirement)
	}
	return grouped
}

func (rs requirements) texts() (texts []string) {
	for _, requirement := range rs {
		texts = append(texts, requirement.Text)
	}
	return texts
}

func (rs requirements) allowed() schema.Range { return schema.RangeOf(rs.texts()...) }

func (rs requirements) through(call *module.Decl) requirements {
	return slices.DeleteFunc(slices.Clone(rs), func(r check.Requirement) bool { return r.Call != call })
}

// checkRequirements reports the constraints in a module's tree that terraform init would fail on.
func (s *Snapshot) checkRequirements(setting *Setting, result *check.Result) (found []diag.Diagnostic) {
	m := result.Module
	for address, rs := range byProvider(result.Requirements) {
		switch assumed := setting.Library.Assumed(address); {
		case assumed != "":
			found = append(found, rs.through(nil).againstAssumed(assumed)...)
		case rs.allowed().IsEmpty():
			found = append(found, rs.conflict()...)
		case setting.Root == m.Dir:
			stale := rs.againstLock(schema.LockedVersion(setting.locks, address))
			// Terraform reads the lock file of the root alone.
			if len(stale) > 0 && s.Index != nil && len(s.Index.DirectCallers(m.Dir)) > 0 {
				stale[0].Severity = diag.Warning
			}
			found = append(found, stale...)
		}
	}
	// A generated override file may replace the constraints.
	for i := range found {
		if m.Generated || m.Partial {
			found[i].Severity = diag.Warning
		}
	}
	return found
}

// conflict reports the constraint that leaves no release, unless the module that states it reports that itself.
func (rs requirements) conflict() []diag.Diagnostic {
	last := 0
	for !rs[:last+1].allowed().IsEmpty() {
		last++
	}
	culprit := rs[last]
	if culprit.Call != nil && rs.through(culprit.Call).allowed().IsEmpty() {
		return nil
	}
	if schema.RangeOf(culprit.Text).IsEmpty() {
		return []diag.Diagnostic{diagnosticOn(culprit, "no release of %s meets the constraint %q", culprit.Address, culprit.Text)}
	}
	first := last - 1
	for !rs[first : last+1].allowed().IsEmpty() {
		first--
	}
	d := diagnosticOn(culprit, "no release of %s meets both %q and %q", culprit.Address, rs[first].Text, culprit.Text)
	if !(requirements{rs[first], culprit}).allowed().IsEmpty() {
		d.Summary = fmt.Sprintf("no release of %s meets %q as well as the other constraints", culprit.Address, culprit.Text)
	}
	d.Detail = "A configuration runs one release of each provider, for all its modules."
	d.Related = append(d.Related, relatedTo(rs[first]))
	return []diag.Diagnostic{d}
}

func (rs requirements) againstLock(locked string) []diag.Diagnostic {
	for _, requirement := range rs {
		if locked != "" && !schema.RangeOf(requirement.Text).Allows(locked) {
			d := diagnosticOn(requirement, "the lock file holds %s %s, which %q rules out", requirement.Address, locked, requirement.Text)
			d.Detail = "Run `terraform init -upgrade` to lock another release."
			return []diag.Diagnostic{d}
		}
	}
	return nil
}

func (rs requirements) againstAssumed(assumed string) (found []diag.Diagnostic) {
	for _, requirement := range rs {
		if schema.RangeOf(requirement.Text, schema.ConstraintOf(assumed)).IsEmpty() {
			d := diagnosticOn(requirement, "%q rules out %s %s, so the upgrade must change it", requirement.Text, requirement.Address, assumed)
			d.Severity = diag.Warning
			found = append(found, d)
		}
	}
	return found
}

// diagnosticOn places a diagnostic on a constraint, or on the call through which it comes.
func diagnosticOn(requirement check.Requirement, format string, args ...any) diag.Diagnostic {
	if requirement.Call == nil {
		return diag.ProviderVersion.At(requirement.At.Path, requirement.At.Span, format, args...)
	}
	at := requirement.Call.NameAt()
	d := diag.ProviderVersion.At(at.Path, at.Span, format, args...)
	d.Related = []diag.Related{relatedTo(requirement)}
	return d
}

func relatedTo(requirement check.Requirement) diag.Related {
	return diag.Related{Location: requirement.At, Message: fmt.Sprintf("%q is asked for here", requirement.Text)}
}
