package check

// Rechecked lists the heads and bodies of a general result that were not taken from an earlier one.
func Rechecked(before, after *Result) (names []string) {
	old := map[*unit]bool{}
	for i := range before.heads {
		old[before.heads[i]], old[before.bodies[i]] = true, true
	}
	for i, decl := range after.Module.Decls {
		if !old[after.heads[i]] {
			names = append(names, "head of "+decl.String())
		}
		if !old[after.bodies[i]] {
			names = append(names, "body of "+decl.String())
		}
	}
	return names
}
