package limit

// Limits on rendering one Jinja template. Past one, the template is rendered
// again with its loops and macros unknown, and a warning says so.
const (
	// JinjaSteps bounds the expressions evaluated, the loop passes and the values handled.
	JinjaSteps = 2_000_000
	// JinjaNesting bounds tags and brackets within one another, and macro calls in progress.
	JinjaNesting = 200
	// JinjaOutput bounds the bytes printed, and the size of any one string or list.
	JinjaOutput = 4 << 20
)

// JinjaLeaves bounds the leaves from which a parent folder of a Jinjaform project is checked.
const JinjaLeaves = 64
