package diag

import (
	"math/rand/v2"
	"testing"
)

// fullDistance fills the textbook table.
func fullDistance(a, b []rune) int {
	table := make([][]int, len(a)+1)
	for i := range table {
		table[i] = make([]int, len(b)+1)
		for j := range table[i] {
			table[i][j] = i + j
			if i == 0 || j == 0 {
				continue
			}
			table[i][j] = min(table[i-1][j], table[i][j-1], table[i-1][j-1]) + 1
			if a[i-1] == b[j-1] {
				table[i][j] = min(table[i][j], table[i-1][j-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				table[i][j] = min(table[i][j], table[i-2][j-2]+1)
			}
		}
	}
	return table[len(a)][len(b)]
}

func TestBoundedDistanceAgreesWithTheTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() (runes []rune) {
		for range random.IntN(8) {
			runes = append(runes, 'a'+random.Int32N(3))
		}
		return runes
	}
	for range 20_000 {
		a, b, limit := word(), word(), random.IntN(4)
		if got, want := distance(a, b, limit), min(fullDistance(a, b), limit+1); got != want {
			t.Fatalf("%q and %q within %d: got %d, want %d", string(a), string(b), limit, got, want)
		}
	}
}
