package fileuri

import "testing"

func TestPath(t *testing.T) {
	for _, c := range []struct {
		style     Style
		uri, want string
	}{
		{Unix, "file:///a%20b/c+d/%C3%A9.tf", "/a b/c+d/é.tf"},
		{Unix, "file:///a b/100%/x#1.tf", "/a b/100%/x#1.tf"},
		{Unix, "FILE://localhost/a/../b/", "/b"},
		{Unix, "file:/a", "/a"},
		{Unix, "file:///C:/a", "/C:/a"},
		{Unix, "file://host/a", ""},
		{Unix, "file:a", ""},
		{Unix, "untitled:Untitled-1", ""},
		{Windows, "file:///c%3A/Users/A%20B/main.tf", `C:\Users\A B\main.tf`},
		{Windows, "file:///C:/a/../../b/", `C:\b`},
		{Windows, "file://c:/a", `C:\a`},
		{Windows, `file:///c:\a\b`, `C:\a\b`},
		{Windows, "file:///d:", `D:\`},
		{Windows, "file://Server/share/a.tf", `\\server\share\a.tf`},
		{Windows, "file:////server/share/a.tf", `\\server\share\a.tf`},
		{Windows, "file://wsl%24/Ubuntu/a", `\\wsl$\Ubuntu\a`},
		{Windows, "file:///no/drive", ""},
	} {
		got, ok := c.style.Path(c.uri)
		if ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.uri, got, ok, c.want)
		}
		if back, _ := c.style.Path(c.style.URI(got)); ok && back != got {
			t.Errorf("%s came back from %s as %s", got, c.style.URI(got), back)
		}
	}
}

func TestURI(t *testing.T) {
	for got, want := range map[string]string{
		Unix.URI(`/a b/#?%\.tf`):      "file:///a%20b/%23%3F%25%5C.tf",
		Windows.URI(`C:\a b\x.tf`):    "file:///C:/a%20b/x.tf",
		Windows.URI(`\\host\share\x`): "file://host/share/x",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBelow(t *testing.T) {
	for _, c := range []struct {
		style                   Style
		uri, folder, name, want string
	}{
		{Unix, "file:///link/", "/real", "/real/a b.tf", "file:///link/a%20b.tf"},
		{Unix, "file:///", "/", "/a", "file:///a"},
		{Unix, "file:///real", "/real", "/really/a", ""},
		{Unix, "file:///real", "/real", "/Real/a", ""},
		{Windows, "file:///c%3A/work", `C:\Work`, `c:\WORK\m\A.tf`, "file:///c%3A/work/m/A.tf"},
		{Windows, "file:///c%3A/", `C:\`, `C:\a`, "file:///c%3A/a"},
		{Windows, "file:///c%3A/", `C:\`, `D:\a`, ""},
	} {
		if got, ok := c.style.Below(c.uri, c.folder, c.name); got != c.want || ok != (c.want != "") {
			t.Errorf("%s in %s: got %q, %v; want %q", c.name, c.folder, got, ok, c.want)
		}
	}
}
