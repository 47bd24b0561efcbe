package modcache

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// Source is the address of a remote module.
type Source struct {
	// Package is equal for all the ways to write one download, Terraform's record of it among them.
	// It may hold a secret from the query, so show String instead.
	Package string
	// Subdir is the module's folder in the package, with forward slashes. It is "." for the top.
	Subdir string
	// Registry is true for a registry address, the only kind that takes a version.
	Registry bool
	// Git is true for a git repository.
	Git bool

	address, query string // as the installer takes them, with any credentials
}

// ParseSource reads the source of a module call. It returns false for a path, and for what Terraform would refuse.
func ParseSource(text string) (Source, bool) {
	if strings.HasPrefix(text, ".") || filepath.IsAbs(text) {
		return Source{}, false
	}
	address, query, _ := strings.Cut(text, "?")
	address, subdir := cutSubdir(address)
	source := Source{Subdir: path.Clean("./" + subdir), address: address, query: query}
	if source.Subdir != "." && !filepath.IsLocal(filepath.FromSlash(source.Subdir)) {
		return Source{}, false
	}
	if module, err := tfaddr.ParseModuleSource(text); err == nil {
		// The two public registries count as one, since each tool takes its own for an address with no host.
		source.Package = strings.ToLower(strings.TrimPrefix(module.Package.ForDisplay(), "registry.opentofu.org/"))
		source.Registry = true
		return source, true
	}
	getter, location, ok := source.expandShorthand()
	if !ok {
		return Source{}, false
	}
	source.Git = getter == "git" || getter == "" && location.Scheme == "git"
	source.Package = strings.ToLower(location.Host) + "/" + strings.TrimSuffix(strings.Trim(location.Path, "/"), ".git")
	source.Package += "?" + selectingQuery(query)
	return source, true
}

// cutSubdir splits an address with no query at the double slash that does not follow a scheme.
func cutSubdir(address string) (before, subdir string) {
	start := 0
	if at := strings.Index(address, "://"); at >= 0 {
		start = at + len("://")
	}
	rest, subdir, _ := strings.Cut(address[start:], "//")
	return address[:start] + rest, subdir
}

// expandShorthand returns the URL that Terraform makes of the address. The library that does so,
// go-getter, would bring the SDKs of two clouds with it.
func (s *Source) expandShorthand() (getter string, location *url.URL, ok bool) {
	getter, address, forced := strings.Cut(s.address, "::")
	if !forced || strings.ContainsAny(getter, ":/") {
		getter, address = "", s.address
	}
	host, rest, _ := strings.Cut(address, "/")
	switch {
	case strings.Contains(address, "://"):
	case host == "github.com" && strings.Count(rest, "/") > 1:
		parts := strings.SplitN(rest, "/", 3)
		s.address, s.Subdir = host+"/"+parts[0]+"/"+parts[1], path.Join(parts[2], s.Subdir)
		getter, address = "git", "https://"+s.address
	case host == "github.com" || host == "bitbucket.org":
		getter, address = "git", "https://"+address
	case strings.HasPrefix(host, "git@") && strings.Contains(host, ":"):
		getter, address = "git", "ssh://"+strings.Replace(address, ":", "/", 1)
	case strings.HasSuffix(host, ".amazonaws.com") && strings.Count(host, ".") == 3:
		bucket, region, _ := strings.Cut(host, ".")
		address = "https://" + region + "/" + bucket + "/" + rest
	case strings.HasSuffix(host, ".amazonaws.com") || strings.HasSuffix(host, ".googleapis.com"):
		address = "https://" + address
	case getter != "" && filepath.IsAbs(address):
		address = "file:///" + filepath.ToSlash(address)
	default:
		return "", nil, false
	}
	location, err := url.Parse(address)
	return getter, location, err == nil && filepath.IsLocal(filepath.FromSlash(s.Subdir))
}

// accessParameters say how to reach a package, and not which one it is.
var accessParameters = []string{"depth", "sshkey", "aws_access_key_id", "aws_access_key_secret", "aws_access_token", "aws_profile"}

func selectingQuery(query string) string {
	values, err := url.ParseQuery(query)
	if err != nil {
		return query
	}
	for name := range values {
		if slices.Contains(accessParameters, name) {
			delete(values, name)
		}
	}
	return values.Encode()
}

// Ref returns the branch, tag or commit that the address names, or "".
func (s Source) Ref() string {
	values, _ := url.ParseQuery(s.query) // it keeps the parameters that it can read
	return values.Get("ref")
}

// String names the package for people. It holds no credentials.
func (s Source) String() string {
	name, _, _ := strings.Cut(s.Package, "?")
	if ref := s.Ref(); ref != "" {
		return name + "?ref=" + ref
	}
	return name
}

// At returns the address of a folder in the package, to give to an installer. It may hold credentials.
func (s Source) At(subdir string) string {
	address := s.address
	if subdir != "." {
		address += "//" + subdir
	}
	if s.query != "" {
		address += "?" + s.query
	}
	return address
}
