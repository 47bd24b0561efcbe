package main

import (
	"fmt"
	"os"
	"runtime/debug"
)

// internalError describes a recovered panic. Call it in the deferred function, while the stack is still there.
func internalError(fault any) error {
	if os.Getenv("TFLS_DEBUG") != "" {
		return fmt.Errorf("internal error: %v\n%s", fault, debug.Stack())
	}
	return fmt.Errorf("internal error: %v (this is a bug in tfls; set TFLS_DEBUG=1 to see where)", fault)
}
