package limit

const (
	// LegacyFormatSize is the most bytes in a 0.11 file that is formatted. Its printer is quadratic in comments.
	LegacyFormatSize = 1 << 20
	// UpgradeRounds bounds the passes of an upgrade. Each makes the rewrites that do not touch one another.
	UpgradeRounds = 100
)
