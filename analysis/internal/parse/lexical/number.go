package lexical

import (
	"strconv"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"
)

// smallNumbers are parsed once each. Most numbers are among them, and each takes far more memory than its text.
var smallNumbers [1000]atomic.Pointer[cty.Value]

// ParseNumber reads a number as HCL does.
func ParseNumber(text string) (cty.Value, error) {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil || n >= uint64(len(smallNumbers)) {
		return cty.ParseNumberVal(text)
	}
	if smallNumbers[n].Load() == nil {
		smallNumbers[n].Store(new(cty.MustParseNumberVal(text)))
	}
	return *smallNumbers[n].Load(), nil
}
