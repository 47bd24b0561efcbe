package types

// secrets are the marks that keep a value, and any name computed from it, out of all that tfls prints.
const secrets = Sensitive | Ephemeral | Private

// IsSecret reports whether the value as a whole must not be shown.
func (t *Type) IsSecret() bool { return t.marks&secrets != 0 }

// HoldsSecret reports whether the value or any part of it must not be shown.
func (t *Type) HoldsSecret() bool { return t.held&secrets != 0 }

// Beside marks a value that was made from another as Private, if that one is secret.
func (t *Type) Beside(source *Type) *Type {
	if source.IsSecret() && !t.IsSecret() {
		return t.Mark(Private)
	}
	return t
}

// IsComputed reports whether the name may come from a value, rather than from a type or a schema.
func (f *Field) IsComputed() bool { return !f.typed && f.About == nil }

// ConcealMembers marks as Private the attributes and entries with some names, at every depth.
func (t *Type) ConcealMembers(isSecret func(name string) bool) *Type {
	if t.elem == nil && len(t.items) == 0 && len(t.fields) == 0 {
		return t
	}
	next := t.mapParts(func(part *Type) *Type { return part.ConcealMembers(isSecret) })
	for i, field := range next.fields {
		if !isSecret(field.Name) {
			continue
		}
		next.fields[i].Type = field.Type.Mark(Private)
		// An unknown key may pick this entry.
		if next.elem != nil {
			next.elem = next.elem.Mark(Private)
		}
	}
	return seal(next)
}
