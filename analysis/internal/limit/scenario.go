package limit

const (
	// Scenarios bounds the variables files and workspaces that one root is checked with.
	Scenarios = 64
	// ScenarioFolders bounds the folders below a module that are searched for its variables files.
	ScenarioFolders = 256
	// BlockInstances bounds the instances of a block that are typed one by one. The last is always among them.
	BlockInstances = 32
	// CallInstances bounds the distinct inputs that a module is checked with for one call's count or for_each.
	CallInstances = 8
	// ConditionCases bounds the combinations of values that are tried for one read of a conditional block.
	ConditionCases = 64
	// ModuleCases bounds them over all the reads in a module.
	ModuleCases = 8192
)
