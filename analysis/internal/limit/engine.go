package limit

const (
	// ReadBytes bounds any file that is read at all.
	ReadBytes = 64 << 20
	// ModuleDepth bounds a chain of module calls. A deeper module's outputs are unknown.
	ModuleDepth = 200
	// Neighbours bounds the callers and children whose version constraints a module without a lock file takes.
	Neighbours = 64
	// Roots bounds the calling roots, in order of path, whose lock files and installed modules a shared module is checked under.
	Roots = 64
	// CachedSourceBytes bounds the text whose trees and results a workspace keeps between checks,
	// besides what the open folders need.
	CachedSourceBytes = 6 << 20
	// LargeFile is the size past which a file counts as generated, and is handled so as to spare memory.
	LargeFile = 2 << 20
	// LargeOutline bounds the outline of a large file, which lists only its top level.
	LargeOutline = 5000
	// CachedInstances bounds the per-call results kept for one module, besides those that a cached caller uses.
	CachedInstances = 32
)
