package limit

const (
	// Scenarios bounds the variables files and workspaces that one root is checked with.
	Scenarios = 64
	// ScenarioFolders bounds the folders below a module that are searched for its variables files.
	ScenarioFolders = 256
)
