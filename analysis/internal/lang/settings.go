package lang

import "tfls/analysis/internal/lang/release"

var settings = &Body{
	Args: args{
		"required_version": {Type: text, Use: Constant, Doc: "The versions of Terraform that may run the module."},
		"experiments":      {Type: anything, Use: Keywords, Doc: "Experimental language features to turn on."},
		"language":         {Type: anything, Use: Keyword, Keywords: []string{"TF2021"}, Doc: "The edition of the language."},
	},
	Blocks: blocks{
		"required_providers": {Body: &Body{Rest: &Arg{Type: anything, Use: Requirement}},
			Doc: "The source and versions of each provider, by local name."},
		"provider_meta": {Labels: []string{"provider"}, Body: opaque, Releases: release.Inherited("0.13"),
			Doc: "Data that the module passes to a provider."},
		"backend": {Labels: []string{"type"}, Body: &Body{Lenient: true}, Variants: backends(), Doc: "Where state is kept."},
		"cloud": {Body: settingsNamed("hostname organization token", blocks{"workspaces": {Body: settingsNamed("name project tags", nil)}}), Releases: release.Inherited("1.1"),
			Doc: "Runs the module in a hosted workspace."},
		"encryption": {Max: 1, Releases: release.OpenTofu("1.7"), Body: encryption, Doc: "Encrypts state and plans."},
	},
}

var languageSettings = &Body{
	Args: args{
		"edition":     {Type: anything, Use: Keyword, Keywords: []string{"tofu2024"}, Doc: "The edition of the language."},
		"experiments": settings.Args["experiments"],
	},
	Blocks: blocks{"compatible_with": {Doc: "The tools that may run the module.", Body: &Body{
		Args: args{"opentofu": {Type: text, Use: Constant, Doc: "The versions of OpenTofu that may run the module."}},
		// The rest is for other tools to read.
		Rest: opaque.Rest, Open: true,
	}}},
}

var opaque = &Body{Rest: &Arg{Type: anything, Use: Opaque}, Open: true}

var (
	encrypted  = &Block{Body: usesMethod(blocks{"fallback": {Body: usesMethod(nil)}})}
	encryption = opaqueWith(blocks{
		"key_provider": {Labels: typeAndName, Body: opaque},
		"method":       {Labels: typeAndName, Body: opaque},
		"state":        encrypted,
		"plan":         encrypted,
		"remote_state_data_sources": {Body: opaqueWith(blocks{
			"default":                  {Body: usesMethod(nil)},
			"remote_state_data_source": {Labels: []string{"name"}, Body: usesMethod(nil)},
		})},
	})
)

func opaqueWith(nested blocks) *Body { return &Body{Rest: opaque.Rest, Open: true, Blocks: nested} }

// usesMethod names the one setting of encryption that is an address, which JSON writes bare.
func usesMethod(nested blocks) *Body {
	body := opaqueWith(nested)
	body.Args = args{"method": {Type: anything, Use: Opaque, Doc: "The method block to encrypt with."}}
	return body
}
