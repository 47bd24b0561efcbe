package limit

const (
	// TerragruntDepth bounds a chain of read_terragrunt_config calls, of nested stacks, or of locals that lead to a source.
	TerragruntDepth = 16
	// TerragruntUnits bounds the units, in order of path, whose generated files and lock files a module's own folder is checked with.
	TerragruntUnits = 16
	// TerragruntFolders bounds the folders that are searched for a unit which includes a file, when the project knows of none.
	TerragruntFolders = 256
	// TerragruntStackUnits bounds the templates that one stack file, with the stacks in it, is checked with.
	TerragruntStackUnits = 1000
)
