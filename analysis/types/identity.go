package types

import "unique"

// identity is what a string identifies. Its zero value says nothing.
type identity = unique.Handle[string]

// mixed is the identity of a string that may identify one thing or another.
var mixed = unique.Make("")

// Identity says what a string identifies, such as "aws_subnet.id", or "" if that is unknown.
// The string may also be one that says nothing, as when a conditional's other result is "".
func (t *Type) Identity() string {
	if t.identity == (identity{}) {
		return ""
	}
	return t.identity.Value()
}

// WithIdentity returns a string that identifies something. Any other type is returned as it is.
func (t *Type) WithIdentity(name string) *Type {
	if name == "" {
		return t
	}
	return t.identifying(unique.Make(name))
}

func (t *Type) identifying(what identity) *Type {
	if t.kind != String || t.identity == what {
		return t
	}
	next := *t
	next.identity = what
	return seal(next)
}

func joinIdentities(a, b identity) identity {
	switch {
	case a == identity{}:
		return b
	case b == identity{} || a == b:
		return a
	}
	return mixed
}

// identityOf joins what some strings identify.
func identityOf(members []*Type) (joined identity) {
	for _, member := range members {
		joined = joinIdentities(joined, member.identity)
	}
	return joined
}

// anonymous forgets what the strings in a type identify.
func (t *Type) anonymous() *Type {
	if t.kind == String {
		return t.identifying(identity{})
	}
	if t.label != nil || t.kind == Unknown || t.size == 1 {
		return t
	}
	return seal(t.mapParts((*Type).anonymous))
}
