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
		"backend":            {Labels: []string{"type"}, Max: 1, Body: &Body{Lenient: true}, Variants: backends(), Doc: "Where state is kept."},
		"cloud":              {Max: 1, Body: backendSettings, Doc: "Runs the module in a hosted workspace."},
		"encryption":         {Max: 1, Flavor: OpenTofu, Body: opaque, Doc: "Encrypts state and plans."},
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
	return bodies
}
