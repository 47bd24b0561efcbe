// Package docurl knows where providers and modules are documented. It only spells addresses.
package docurl

import (
	"cmp"
	"net/url"
	"strings"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/module"
)

const (
	terraformRegistry = "registry.terraform.io"
	openTofuRegistry  = "registry.opentofu.org"
	terraformSite     = "https://" + terraformRegistry
	openTofuSite      = "https://search.opentofu.org"
)

// sections are the parts of a provider's manual: on Terraform's site, and on OpenTofu's.
var sections = map[module.Kind][2]string{
	module.Resource:  {"resources", "resources"},
	module.Data:      {"data-sources", "datasources"},
	module.Ephemeral: {"ephemeral-resources", ""},
	lang.ListKind:    {"list-resources", ""},
	module.Action:    {"actions", ""},
}

// Provided returns the page of a provider's type, or with no type that of the provider.
// It is "" for a provider from a private registry. The provider may be nil.
func Provided(provider *module.Provider, flavor lang.Flavor, kind module.Kind, typeName string) string {
	if provider == nil {
		return ""
	}
	address, version := provider.Request.Address, provider.Request.Locked
	if schema := provider.Choice.Provider; schema != nil {
		version = cmp.Or(version, schema.Version)
	}
	_, page, _ := strings.Cut(typeName, "_")
	page = url.PathEscape(cmp.Or(page, typeName))
	name, section := url.PathEscape(address.Namespace)+"/"+url.PathEscape(address.Name), sections[kind]
	switch {
	case address.Namespace == "":
	case isOpenTofu(address.Host, flavor):
		if version != "" {
			version = "v" + version
		}
		home := openTofuSite + "/provider/" + name + "/" + url.PathEscape(cmp.Or(version, "latest"))
		if section[1] == "" {
			return home
		}
		return home + "/docs/" + section[1] + "/" + page
	case address.Host == "" || address.Host == terraformRegistry:
		home := terraformSite + "/providers/" + name + "/" + url.PathEscape(cmp.Or(version, "latest")) + "/docs"
		if section[0] == "" {
			return home
		}
		return home + "/" + section[0] + "/" + page
	}
	return ""
}

func isOpenTofu(host string, flavor lang.Flavor) bool {
	return host == openTofuRegistry || host == "" && flavor == lang.OpenTofu
}

var (
	registrySource = lazy.Regexp(`^(?:([\w-]+(?:\.[\w-]+)+)/)?([\w-]+/[\w-]+/[a-z0-9]+)(?://(.*))?$`)
	forgeSource    = lazy.Regexp(
		`^(?:git::)?(?:(?:https|ssh)://)?(?:[^@/]*@)?(github\.com|gitlab\.com|bitbucket\.org)[:/]([\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?(?://|\?|$)`,
	)
	exactVersion = lazy.Regexp(`^=?\s*v?(\d+\.\d+\.\d+[\w.-]*)$`)
)

// Module returns the page of a module in a public registry or repository, or "".
// It never holds the credentials of a source.
func Module(source, version string, flavor lang.Flavor) string {
	if forge := forgeSource().FindStringSubmatch(source); forge != nil {
		return "https://" + forge[1] + "/" + forge[2]
	}
	parts := registrySource().FindStringSubmatch(source)
	if parts == nil {
		return ""
	}
	host, name, release, prefix := parts[1], parts[2], "latest", ""
	if exact := exactVersion().FindStringSubmatch(strings.TrimSpace(version)); exact != nil {
		release, prefix = exact[1], "v"
	}
	switch submodule, nested := strings.CutPrefix(parts[3], "modules/"); {
	case isOpenTofu(host, flavor):
		return openTofuSite + "/module/" + name + "/" + prefix + release
	case host != "" && host != terraformRegistry:
		return ""
	case nested:
		release += "/submodules/" + url.PathEscape(submodule)
	}
	return terraformSite + "/modules/" + name + "/" + release
}

// Call returns the page of the module that a call names, or "".
func Call(decl *module.Decl, flavor lang.Flavor) string {
	return Module(module.StringArgument(decl.Body, "source"), module.StringArgument(decl.Body, "version"), flavor)
}
