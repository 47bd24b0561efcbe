package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

const cloudFrontRegion = "us-east-1"

var aliasOfCloudFrontRegion = lazy.Regexp(`(?i)us.?east.?1`)

// scopeFaults reports the WAF resources for CloudFront that are outside its one region.
func (c *Checker) scopeFaults() (found []diag.Diagnostic) {
	for _, decl := range c.Module.Decls {
		if !strings.HasPrefix(decl.Type, "aws_wafv2_") || decl.Body.Attribute("scope") == nil || !c.mayReachCloud(decl) {
			continue
		}
		scope := decl.Body.Attribute("scope").Value
		if text, _ := syntax.StringOf(scope); text == "CLOUDFRONT" && c.isOutsideCloudFrontRegion(decl) {
			d := diag.ForeignResource.At(decl.File.Path, scope.Range(), "with this scope, %s must be in %s", decl.Address, cloudFrontRegion)
			d.Detail = "This comes from WAF's CreateWebACL."
			found = append(found, d)
		}
	}
	return found
}

// isOutsideCloudFrontRegion takes an alias that is named after the region as a sign that the default provider is elsewhere.
func (c *Checker) isOutsideCloudFrontRegion(resource *module.Decl) bool {
	if holder := c.settingHolder(resource, "region"); holder != nil {
		region := c.settingByDefault(holder, "region")
		if region != "" || holder == resource {
			// China has a region of its own for this.
			return region != "" && region != cloudFrontRegion && !strings.HasPrefix(region, "cn-")
		}
	}
	return resource.Body.Attribute("provider") == nil && slices.ContainsFunc(c.Module.Decls, func(other *module.Decl) bool {
		return other.Kind == module.Resource && aliasOfCloudFrontRegion().MatchString(configOf(other).Name)
	})
}
