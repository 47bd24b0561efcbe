package spec

var settings = &Body{
	Args: args{
		"required_version": {Type: text, Use: Constant, Doc: "The versions of Terraform that may run the module."},
		"experiments":      {Type: anything, Use: Keywords, Doc: "Experimental language features to turn on."},
		"language":         {Type: anything, Use: Keyword, Keywords: []string{"TF2021"}, Doc: "The edition of the language."},
	},
	Blocks: blocks{
		"required_providers": {Body: &Body{Rest: &Arg{Type: anything, Use: Requirement}}, Doc: "The source and versions of each provider, by local name."},
		"provider_meta":      {Labels: []string{"provider"}, Body: opaque, Doc: "Data that the module passes to a provider."},
		"backend":            {Labels: []string{"type"}, Body: &Body{Lenient: true}, Variants: backends(), Doc: "Where state is kept."},
		"cloud":              {Body: settingsWith("workspaces"), Doc: "Runs the module in a hosted workspace."},
		"encryption":         {Max: 1, Flavor: OpenTofu, Body: encryption, Doc: "Encrypts state and plans."},
	},
}

var (
	opaque          = &Body{Rest: &Arg{Type: anything, Use: Opaque}, Open: true}
	backendSettings = &Body{Rest: &Arg{Type: anything, Use: Setting}, Open: true}
)

// backends lists the backend types. Terraform checks their arguments only when it initialises one.
func backends() map[string]*Body {
	bodies := map[string]*Body{}
	for _, name := range []string{"azurerm", "consul", "cos", "gcs", "http", "inmem", "kubernetes", "local", "oci", "oss", "pg", "remote", "s3"} {
		bodies[name] = backendSettings
	}
	for name, nested := range map[string]string{"cos": "assume_role", "kubernetes": "exec", "oss": "assume_role", "remote": "workspaces"} {
		bodies[name] = settingsWith(nested)
	}
	return bodies
}

// settingsWith names a backend's nested block, which JSON writes like an object argument.
func settingsWith(blockType string) *Body {
	return &Body{Rest: backendSettings.Rest, Open: true, Blocks: blocks{blockType: {Body: backendSettings}}}
}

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
