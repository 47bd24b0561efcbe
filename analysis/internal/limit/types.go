package limit

// Past these limits a value keeps its type but is no longer a constant, which
// gets no diagnostic, or its type becomes unknown, which is reported in a notice.
const (
	// ConstantBytes bounds a string that constant folding keeps.
	ConstantBytes = 64 << 10
	// ConstantDigits bounds a string that is read as a constant number.
	ConstantDigits = 1000
	// ConstantExponent bounds the binary exponent of a constant number; printing larger ones is slow.
	ConstantExponent = 1100
	// ConstantMembers bounds a collection that constant folding keeps.
	ConstantMembers = 512
	// ConstantParts bounds the parts of a constant that is compared, put in a set or shown.
	ConstantParts = 4096
	// SetDepth bounds the nesting of a set whose members are kept. Comparing sets of sets is exponential.
	SetDepth = 6
	// TypeParts bounds the parts of one type, counting a resource as one.
	TypeParts = 100_000
	// TypeDepth bounds how deeply a type nests.
	TypeDepth = 100
	// TypeSteps bounds the work of one conversion or unification.
	TypeSteps = 200_000
	// LoopPasses bounds the elements, over all loops in one declaration, that are typed one by one.
	// Later loops are typed once, for any element.
	LoopPasses = 1024
	// InstanceFanOut bounds the module calls below one call that are typed for their own inputs.
	// Further ones are typed from their declarations alone.
	InstanceFanOut = 256
	// DependencyDepth bounds the expressions and declarations being typed on demand, one inside another.
	DependencyDepth = 50_000
)
