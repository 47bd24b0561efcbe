package check

import (
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// nameClaim is one instance's claim to a name that a cloud allows only once.
type nameClaim struct {
	row *cloud.UniqueName
	// name is the fingerprint of the name, and of the arguments that choose where it holds.
	name string
	// settings holds a fingerprint for each of the row's settings, or "" where the provider's counts.
	settings []string
	config   module.Address
	// condition is the count or for_each that the claim depends on, if that is unknown.
	condition string
	// unknown means that a fingerprint is source text, which says nothing in another module.
	unknown bool

	address string
	at      syntax.Location
	// reportedBelow means that the called module reports the claim as a clash itself.
	reportedBelow bool
}

// nameClaims returns the claims of the module's resources and calls, in the order of their declarations.
func (c *Checker) nameClaims() []nameClaim {
	var claims []nameClaim
	if c.Previous != nil && !c.isInstance() {
		claims = make([]nameClaim, 0, c.Previous.claimed) // a large root has thousands, and an edit changes few
	}
	for _, decl := range c.Module.Decls {
		if decl.Kind != module.Resource && decl.Kind != module.Call {
			continue
		}
		if _, known := c.head(decl).repeat.presence(); !known && c.isInstance() {
			continue
		}
		row := cloud.UniqueNames()[decl.Type]
		isNamed := decl.Kind == module.Resource && row != nil && decl.Body.Attribute(row.Argument) != nil
		if !isNamed && (decl.Kind != module.Call || c.head(decl).claims == nil) || !c.mayReachCloud(decl) || hasKeyedProvider(decl) {
			continue
		}
		d := c.newDeclChecker(decl, &unit{}, nil)
		d.eachInstance(func(condition string) {
			if isNamed {
				claims = append(claims, d.ownClaims(row, condition)...)
			} else {
				claims = d.appendClaimsThroughCall(claims, condition)
			}
		})
		c.recycle(d)
	}
	return claims
}

func hasKeyedProvider(decl *module.Decl) bool {
	attribute := firstOf(decl.Body, "provider", "providers")
	return attribute != nil && astutil.Any(attribute.Value, astutil.Is[*syntax.Index])
}

// ownClaims returns the claim of the instance that is in scope. It returns two where that stands for several with one name.
func (c *declChecker) ownClaims(row *cloud.UniqueName, condition string) []nameClaim {
	name := c.decl.Body.Attribute(row.Argument).Value
	value := c.peek(name)
	// The provider makes up a name that is null or empty.
	if text, known := value.AsString(); known && text == "" || !known && (c.isInstance() || !c.isGiven(name, value)) {
		return nil
	}
	claim := nameClaim{
		row: row, config: configOf(c.decl), condition: condition,
		address: c.decl.String(), at: syntax.Location{Path: c.file.Path, Span: name.Range()},
	}
	varies, opaque := false, false
	fingerprint := func(argument string) string {
		attribute := c.decl.Body.Attribute(argument)
		if attribute == nil {
			return ""
		}
		text, known := c.fingerprint(attribute.Value)
		claim.unknown = claim.unknown || !known
		varies = varies || !known && astutil.Any(attribute.Value, variesByInstance)
		opaque = opaque || !known && isOpaque(c.file, attribute.Value)
		return text
	}
	claim.name = fingerprint(row.Argument)
	if row.AnyCase && !claim.unknown {
		claim.name = strings.ToLower(claim.name)
	}
	for _, argument := range row.Within {
		claim.name += "\x00" + fingerprint(argument)
	}
	for _, setting := range row.Settings {
		claim.settings = append(claim.settings, fingerprint(setting))
	}
	switch {
	case opaque || varies && condition == "":
		return nil
	case varies:
		// Only the same instance of a block with the same instances is sure to agree.
		claim.name += "\x00" + condition
	case condition != "" && c.isMeantForSeveral():
		return []nameClaim{claim, claim}
	}
	return []nameClaim{claim}
}

// fingerprint returns a text that is equal for two expressions only if their values are: the value if it is known, or else the source.
func (c *evaluator) fingerprint(expr syntax.Expr) (text string, known bool) {
	value := c.peek(expr)
	if text, known := value.AsString(); known {
		return strconv.Quote(text), true
	}
	if value.IsNull() {
		return "", true
	}
	return "=" + astutil.TextOf(c.file, unwrap(expr)), false
}

func variesByInstance(node syntax.Node) bool {
	name, ok := node.(*syntax.Name)
	return ok && (name.Name == "count" || name.Name == "each")
}

// isOpaque reports whether the same source may have another value elsewhere in the module.
func isOpaque(file *syntax.File, root syntax.Node) bool {
	return file.Dialect == syntax.Jinja || astutil.Any(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Call:
			return slices.Contains([]string{"uuid", "timestamp", "bcrypt"}, node.Name.Name)
		case *syntax.Name:
			return node.Name == terragrunt.Placeholder
		}
		return astutil.Is[*syntax.Bad](node)
	})
}

// isMeantForSeveral reports whether the current block has more than one instance when the variables take their defaults.
func (c *declChecker) isMeantForSeveral() bool {
	attribute := firstOf(c.decl.Body, "count", "for_each")
	if astutil.Any(attribute.Value, astutil.Is[*syntax.Conditional]) {
		return false
	}
	value := c.evalEarly(attribute.Value, &earlyMode{defaults: true})
	count, _ := value.AsInt()
	length, _ := value.Length()
	return count > 1 || length > 1
}

// certainClaims returns the claims that a caller can compare with its own.
func (c *Checker) certainClaims() []nameClaim {
	certain := slices.DeleteFunc(c.nameClaims(), func(claim nameClaim) bool {
		isOwnAccount := claim.settings != nil && c.configures(claim.config) != nil
		return claim.unknown || isOwnAccount
	})
	if len(certain) == 0 {
		return nil
	}
	return slices.Clone(certain[:min(len(certain), limit.NameClaims)])
}

// configures returns the provider block at an address, unless it is missing or only stands for a caller's.
func (c *Checker) configures(address module.Address) *module.Decl {
	config := c.Module.Lookup(address)
	if config == nil {
		return nil
	}
	isSetting := func(attribute *syntax.Attribute) bool { return attribute.Name.Name != "alias" }
	if len(config.Body.Blocks) == 0 && !slices.ContainsFunc(config.Body.Attributes, isSetting) {
		return nil
	}
	return config
}

// appendClaimsThroughCall adds the claims of the current call's module, as the call's own.
func (c *declChecker) appendClaimsThroughCall(claims []nameClaim, condition string) []nameClaim {
	head, passed := c.head(c.decl), module.PassedProviders(c.decl.Body)
	prefix, at, namesProviders := c.decl.String()+".", c.decl.NameAt(), c.decl.Body.Attribute("providers") != nil
	for _, claim := range head.claims {
		i := slices.IndexFunc(passed, func(item syntax.Item) bool { return providerAddress(item.Key) == claim.config })
		if i >= 0 {
			claim.config = providerAddress(passed[i].Value)
		} else if claim.settings != nil && (claim.config.Name != "" || namesProviders) {
			continue
		}
		claim.reportedBelow = slices.Contains(head.child.clashes, claim.at)
		claim.condition, claim.address, claim.at = condition, prefix+claim.address, at
		claims = append(claims, claim)
	}
	return claims
}

// clashes reports each claim to a name that is claimed already, once for each place.
func (c *Checker) clashes(claims []nameClaim) (found []diag.Diagnostic, places []syntax.Location) {
	type key struct {
		row         *cloud.UniqueName
		name, where string
	}
	type configSetting struct {
		config  module.Address
		setting string
	}
	earlier, ofProvider, reported := map[key][]*nameClaim{}, map[configSetting]string{}, map[syntax.Location]bool{}
	claimants := make(map[string]int, len(claims))
	for i := range claims {
		claimants[claims[i].name]++
	}
	for n := range claims {
		claim := &claims[n]
		if claimants[claim.name] == 1 {
			continue
		}
		k := key{row: claim.row, name: claim.name}
		for i, own := range claim.settings {
			if asked := (configSetting{claim.config, claim.row.Settings[i]}); own == "" {
				if ofProvider[asked] == "" {
					ofProvider[asked] = c.providerFingerprint(asked.config, asked.setting)
				}
				own = ofProvider[asked]
			}
			k.where += own + "\x00"
		}
		i := slices.IndexFunc(earlier[k], func(first *nameClaim) bool {
			return first.condition == claim.condition || first.condition == "" || claim.condition == ""
		})
		if i < 0 {
			earlier[k] = append(earlier[k], claim)
			continue
		}
		first := earlier[k][i]
		if !reported[claim.at] {
			reported[claim.at], places = true, append(places, claim.at)
			if !claim.reportedBelow || first.at != claim.at {
				found = append(found, clash(first, claim))
			}
		}
	}
	return found, places
}

func clash(first, second *nameClaim) diag.Diagnostic {
	argument := second.row.Argument
	d := diag.NameClash.At(second.at.Path, second.at.Span, "several instances of %s have the same %s", second.address, argument)
	if first.address != second.address {
		d = diag.NameClash.At(second.at.Path, second.at.Span, "%s has the same %s as %s", second.address, argument, first.address)
		d.Related = []diag.Related{{Location: first.at, Message: "claimed here first"}}
	}
	d.Detail = "Only one can exist. This comes from " + second.row.Source + "."
	return d
}

// providerFingerprint returns a text that is equal for two provider configurations only if they agree in a setting.
func (c *Checker) providerFingerprint(address module.Address, setting string) string {
	config := c.configures(address)
	switch {
	case config == nil || len(config.Overrides) > 0 || config.Body.Partial || isOpaque(config.File, config.Body):
	case setting == cloud.Credentials:
		text := "credentials:"
		for _, attribute := range config.Body.Attributes {
			if !slices.Contains(cloud.BesideCredentials, attribute.Name.Name) {
				text += attribute.Name.Name + "=" + astutil.TextOf(config.File, attribute.Value) + "\x00"
			}
		}
		for _, block := range config.Body.Blocks {
			if !slices.Contains(cloud.BesideCredentials, block.Type.Name) {
				text += astutil.TextOf(config.File, block) + "\x00"
			}
		}
		return text
	case config.Body.Attribute(setting) != nil:
		if text, _ := c.newDeclChecker(config, &unit{}, nil).fingerprint(config.Body.Attribute(setting).Value); text != "" {
			return text
		}
	}
	return address.String()
}
