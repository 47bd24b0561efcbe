package limit

// Past these limits, what a data file or a fileset holds is unknown.
const (
	// DataFileBytes bounds a file that `file` reads.
	DataFileBytes = 1 << 20
	// DataFileParts bounds the values in one decoded file, with YAML's aliases unfolded.
	DataFileParts = 20_000
	// FilesetEntries bounds the names that one call of fileset looks at.
	FilesetEntries = 4096
)
