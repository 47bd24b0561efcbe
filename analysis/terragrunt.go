package analysis

// IsShared reports whether a Terragrunt unit includes or reads a file that has no name of Terragrunt's own.
func (p *Project) IsShared(path string) bool { return p.index.IsShared(path) }

// SharedFiles lists such files in order. Their folders need not be among Dirs.
func (p *Project) SharedFiles() []string { return p.index.SharedFiles() }
