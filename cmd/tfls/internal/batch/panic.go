package batch

import (
	"fmt"
	"os"
	"runtime/debug"
)

// InternalError describes a recovered panic. Call it in the deferred function, while the stack is still there.
func InternalError(fault any) error {
	if os.Getenv("TFLS_DEBUG") != "" {
		return fmt.Errorf("internal error: %v\n%s", fault, debug.Stack())
	}
	return fmt.Errorf("internal error: %v (this is a bug in tfls; set TFLS_DEBUG=1 to see where)", fault)
}

// contain turns a panic into an error.
func contain(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = InternalError(fault)
		}
	}()
	return work()
}
