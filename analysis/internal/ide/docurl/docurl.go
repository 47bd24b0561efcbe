// Package docurl knows where providers and modules are documented. It only builds addresses.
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
	page := url.PathEscape(pageOf(kind, typeName))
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

var (
	// Google documents the IAM resources of one thing together.
	googleIAM = lazy.Regexp(`^(google_\w+_iam)_(?:audit_config|binding|member|policy)$`)
	// The pages of its oldest resources keep the provider's name.
	googlePrefixed = lazy.Regexp(
		`^google_(?:(?:project|folder|service_account)(?:_iam)?|(?:organization|kms_crypto_key|kms_key_ring)_iam|` +
			`(?:project|organization)_iam_custom_role|(?:project_|folder_)?organization_policy|project_service|service_account_key)$`,
	)
)

func pageOf(kind module.Kind, typeName string) string {
	if kind == module.Resource && strings.HasPrefix(typeName, "google_") {
		typeName = googleIAM().ReplaceAllString(typeName, "$1")
		if googlePrefixed().MatchString(typeName) {
			return typeName
		}
	}
	_, page, _ := strings.Cut(typeName, "_")
	return cmp.Or(page, typeName)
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
		path := strings.Split(forge[2], "/")
		if forge[1] != "gitlab.com" { // elsewhere groups do not nest, so the rest is a folder
			path = path[:2]
		}
		return "https://" + forge[1] + "/" + strings.TrimSuffix(strings.Join(path, "/"), ".git")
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
		if nested {
			release += "/submodule/" + url.PathEscape(submodule)
		}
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
