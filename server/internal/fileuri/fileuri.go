// Package fileuri converts between file URIs and paths, for either kind of system.
package fileuri

import (
	"net/url"
	"path"
	"runtime"
	"strings"
)

// Style is how a system writes paths.
type Style uint8

// The styles.
const (
	Unix Style = iota
	Windows
)

// Native is the style of the system that runs this program.
func Native() Style {
	if runtime.GOOS == "windows" {
		return Windows
	}
	return Unix
}

// Path returns the clean absolute path that a URI names, or false if it names no file of this system.
func (s Style) Path(uri string) (string, bool) {
	scheme, rest, _ := strings.Cut(uri, ":")
	if !strings.EqualFold(scheme, "file") {
		return "", false
	}
	// A client that does not escape leaves a bare percent sign, which stands for itself.
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	if s == Windows {
		return windowsPath(strings.ReplaceAll(rest, `\`, "/"))
	}
	host, name := splitHost(rest)
	return path.Clean(name), host == "" && strings.HasPrefix(name, "/")
}

func windowsPath(rest string) (string, bool) {
	host, name := splitHost(rest)
	if host == "" && strings.HasPrefix(name, "//") { // file:////server/share
		host, name = splitHost(name)
	}
	if hasDrive(host) { // file://c:/folder
		host, name = "", host+name
	}
	volume := "//" + strings.ToLower(host)
	if host == "" {
		name = strings.TrimPrefix(name, "/")
		if !hasDrive(name) {
			return "", false
		}
		volume, name = strings.ToUpper(name[:2]), name[2:]
	}
	return strings.ReplaceAll(volume+path.Clean("/"+name), "/", `\`), true
}

func splitHost(rest string) (host, name string) {
	authority, ok := strings.CutPrefix(rest, "//")
	if !ok {
		return "", rest
	}
	host, name, _ = strings.Cut(authority, "/")
	if strings.EqualFold(host, "localhost") {
		host = ""
	}
	return host, "/" + name
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}

// URI returns the URI of an absolute path.
func (s Style) URI(name string) string {
	escaped := s.escape(name)
	switch {
	case s == Windows && strings.HasPrefix(escaped, "//"):
		return "file:" + escaped
	case s == Windows:
		return "file:///" + escaped
	}
	return "file://" + escaped
}

// Below returns the URI of name, written as an extension of the URI of a folder that holds it.
func (s Style) Below(folderURI, folder, name string) (string, bool) {
	rest, ok := s.cutFolder(name, folder)
	if !ok {
		return "", false
	}
	return strings.TrimSuffix(folderURI, "/") + s.escape(rest), true
}

// Holds reports whether name is the folder or lies below it.
func (s Style) Holds(folder, name string) bool {
	_, ok := s.cutFolder(name, folder)
	return ok
}

func (s Style) cutFolder(name, folder string) (string, bool) {
	separator := [...]string{Unix: "/", Windows: `\`}[s]
	folder = strings.TrimSuffix(folder, separator)
	if len(name) < len(folder) {
		return "", false
	}
	head, rest := name[:len(folder)], name[len(folder):]
	isSame := head == folder || s == Windows && strings.EqualFold(head, folder)
	return rest, isSame && (rest == "" || strings.HasPrefix(rest, separator))
}

func (s Style) escape(name string) string {
	if s == Windows {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	return (&url.URL{Path: name}).EscapedPath()
}
