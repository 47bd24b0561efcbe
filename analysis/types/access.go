package types

// Attr returns the type of `t.name`. With a fault, the type is the best guess at what was meant.
func Attr(t *Type, name string) (*Type, *Fault) {
	switch {
	case t.IsNull():
		return afterNull(t, name), faultf(NullUse, t, "cannot read %q from null", name).byValue()
	case t.kind == Unknown:
		return t.Nullable(), nil
	case t.kind == Union:
		return Distribute(t, func(choice *Type) (*Type, *Fault) { return Attr(choice, name) })
	case !t.kind.IsMapping():
		return unknowns[Failed], faultf(NoAttributes, t, "cannot read attribute %q from %s", name, t.Brief())
	}
	if field := t.Field(name); field != nil {
		return field.Type.Mark(t.marks), nil
	}
	switch {
	case t.flags&listed == 0:
		return t.elem.Mark(t.marks), nil
	case t.kind == Object:
		return unknowns[Failed], faultf(MissingAttribute, t, "%s has no attribute %q", t.Brief(), name)
	}
	return t.elem.Mark(t.marks), faultf(MissingAttribute, t, "%s has no key %q", t.Brief(), name).byValue()
}

func afterNull(t *Type, name string) *Type {
	if field := t.Field(name); field != nil {
		return field.Type
	}
	return unknowns[Failed]
}

// Index returns the type of `t[key]`. With a fault, the type is the best guess at what was meant.
func Index(t, key *Type) (*Type, *Fault) {
	var result *Type
	var fault *Fault
	switch {
	case t.IsNull():
		return unknowns[Failed], faultf(NullUse, t, "cannot index null").byValue()
	case key.IsNull():
		return unknowns[Failed], faultf(NullUse, key, "null cannot be an index").byValue()
	case t.kind == Unknown:
		result = t.Nullable()
	case t.kind == Union:
		return Distribute(t, func(choice *Type) (*Type, *Fault) { return Index(choice, key) })
	case t.kind == Set:
		return t.elem, faultf(BadIndex, t, "%s cannot be indexed, because a set has no order", t.Brief())
	case t.kind.IsSequence():
		result, fault = indexSequence(t, key)
	case t.kind.IsMapping():
		result, fault = indexMapping(t, key)
	default:
		return unknowns[Failed], faultf(BadIndex, t, "%s cannot be indexed", t.Brief())
	}
	if result == nil {
		result = unknowns[Failed]
	}
	marks := t.marks | key.marks&AfterApply
	if t.kind != Object && t.kind != Dict && t.kind != Unknown {
		// HCL drops the key's marks when it indexes an object.
		marks |= key.marks & (Sensitive | Ephemeral)
	}
	return result.Mark(marks).Beside(key), fault
}

func indexSequence(t, key *Type) (*Type, *Fault) {
	position, fault := Convert(key, AnyNumber)
	if fault != nil {
		bad := faultf(BadIndex, key, "%s is indexed by a number, not by %s", t.Brief(), key.Describe())
		bad.ByValue = fault.ByValue
		return t.Elem(), bad
	}
	items, known := t.Items()
	i, whole := position.AsInt()
	switch {
	case known && len(items) == 0:
		return t.Elem(), faultf(BadIndex, t, "cannot index an empty %s", t.kind.noun()).byValue()
	case !position.IsConstant():
		if known {
			return Join(items...), nil
		}
		return t.Elem(), nil
	case !whole || i < 0:
		return t.Elem(), faultf(BadIndex, key, "an index must be a whole number that is not negative").byValue()
	case !known:
		return t.Elem(), nil
	case i >= len(items):
		return t.Elem(), faultf(BadIndex, t, "the index is past the end of a %s of length %d", t.kind.noun(), len(items)).byValue()
	}
	return items[i], nil
}

func indexMapping(t, key *Type) (*Type, *Fault) {
	name, fault := Convert(key, AnyString)
	if fault != nil {
		return t.Elem(), faultf(BadIndex, key, "%s is indexed by a string, not by %s", t.Brief(), key.Brief())
	}
	if text, ok := name.AsString(); ok {
		result, fault := Attr(t, text)
		if fault != nil && key.IsSecret() {
			fault = faultf(BadIndex, t, "%s has no such key", t.Brief()).byValue()
		}
		return result, fault
	}
	if length, known := t.Length(); known && length == 0 {
		return t.Elem(), faultf(BadIndex, t, "cannot index an empty %s", t.kind.noun()).byValue()
	}
	return t.Elem(), nil
}

// Entry is a key and value that iterating over a collection yields.
type Entry struct{ Key, Value *Type }

// AnyEntry describes every entry of a collection at once. Its types are nil when
// the collection is an empty tuple or object. The entries of a secret are only Private, as Terraform unmarks them.
func AnyEntry(t *Type) (Entry, *Fault) {
	var entry Entry
	switch {
	case t.IsNull():
		return failedEntry(), faultf(NullUse, t, "cannot iterate over null").byValue()
	case t.kind == Unknown:
		return Entry{unknowns[t.reason], unknowns[t.reason]}, nil
	case t.kind == Union:
		return anyEntryOfChoices(t)
	case t.kind.IsPrimitive():
		return failedEntry(), faultf(NotIterable, t, "cannot iterate over %s", t.Brief())
	case t.kind == Set:
		entry.Key = t.elem
	case t.kind.IsSequence():
		entry.Key = AnyNumber.NotNull()
	default:
		entry.Key = AnyString.NotNull()
	}
	entry.Value = t.Elem()
	if entry.Value == nil {
		return Entry{}, nil
	}
	return entry.of(t), nil
}

// of gives an entry what it inherits from its collection.
func (e Entry) of(collection *Type) Entry {
	return Entry{e.Key.Beside(collection), e.Value.Mark(collection.marks & doubts).Beside(collection)}
}

func failedEntry() Entry { return Entry{unknowns[Failed], unknowns[Failed]} }

func anyEntryOfChoices(t *Type) (joined Entry, _ *Fault) {
	iterable := false
	for _, choice := range t.Choices() {
		if entry, fault := AnyEntry(choice); fault == nil {
			iterable = true
			joined = Entry{Join(joined.Key, entry.Key), Join(joined.Value, entry.Value)}
		}
	}
	if !iterable {
		return failedEntry(), faultf(NotIterable, t, "cannot iterate over %s", t.Brief())
	}
	return joined, nil
}

// Entries returns the entries of a collection in Terraform's order, if they are all known.
func Entries(t *Type) ([]Entry, bool) {
	length, known := t.Length()
	if !known {
		return nil, false
	}
	entries := make([]Entry, length)
	for i := range entries {
		switch {
		case t.kind == Set:
			entries[i] = Entry{t.items[i], t.items[i]}
		case t.kind.IsSequence():
			entries[i] = Entry{IntValue(i), t.items[i]}
		default:
			entries[i] = Entry{StringValue(t.fields[i].Name), t.fields[i].Type}
		}
		entries[i] = entries[i].of(t)
	}
	return entries, true
}
