package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks the console to interpret control sequences, which an old one prints as text.
func enableEscapes(console *os.File) bool {
	var mode uint32
	handle := windows.Handle(console.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
