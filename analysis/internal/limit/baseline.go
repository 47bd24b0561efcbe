package limit

// BaselineText bounds the source that goes into the digests of a finding, since one line can be a whole file.
const BaselineText = 1 << 10
