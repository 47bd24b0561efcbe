package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"tfls/cmd/tfls/internal/report"
	"tfls/cmd/tfls/internal/rewrite"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// takesEscapes reports whether a writer is a terminal that understands control sequences.
func takesEscapes(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("TERM") != "dumb" && enableEscapes(w.(*os.File))
}

// usesColor takes the value of --color.
func usesColor(w io.Writer, when string) bool {
	return when == "always" || when == "auto" && os.Getenv("NO_COLOR") == "" && takesEscapes(w)
}

// printDiff prints exact bytes for a program, and harmless ones for a terminal.
func printDiff(w io.Writer, changes []rewrite.Change) error {
	diff := rewrite.Diff(changes, displayPath)
	if isTerminal(w) {
		diff = report.Harmless(strings.ReplaceAll(diff, "\r\n", "\n"))
	}
	_, err := io.WriteString(w, diff)
	return err
}

// showProgress keeps one line of a terminal current until it is stopped. A short run shows nothing.
func showProgress(w io.Writer, line func() string) (stop func()) {
	const interval, eraseLine = 250 * time.Millisecond, "\r\x1b[K"
	if !takesEscapes(w) {
		return func() {}
	}
	stopped := make(chan struct{})
	var painter sync.WaitGroup
	painter.Go(func() {
		ticks := time.Tick(interval)
		for erase := ""; ; erase = eraseLine {
			select {
			case <-ticks:
				fmt.Fprint(w, eraseLine, line())
			case <-stopped:
				fmt.Fprint(w, erase)
				return
			}
		}
	})
	return func() {
		close(stopped)
		painter.Wait()
	}
}
