package limit

const (
	// NameClaims bounds the unique names that one call passes up to be compared with its caller's.
	NameClaims = 256
	// ShapedParts bounds the parts of one variable that are checked as documents or listed names.
	// Without it, modules that each pass a value on in several ways would multiply them.
	ShapedParts = 64
)
