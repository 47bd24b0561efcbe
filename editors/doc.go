// Package editors holds the clients for VS Code, Neovim and Emacs. Its tests,
// behind the "editors" build tag, run them in the real editors and try out the
// ways of installing tfls.
package editors
