package upgrade

import (
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy/hcl1"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

var reservedVariables = []string{"count", "version", "source", "providers", "depends_on", "lifecycle", "locals", "provider"}

func (f *finder) declaration() {
	name := f.decl.NameAt().Span
	switch {
	case f.decl.Kind == module.Variable && slices.Contains(reservedVariables, f.decl.Name):
		f.add(name, "", "the variable name %q is reserved since Terraform 0.12", f.decl.Name).shownBy(diag.InvalidLabel).
			advise("A module block takes it for itself. Rename the variable, here and wherever it is set.")
	case f.decl.Name != "" && f.decl.Name[0] >= '0' && f.decl.Name[0] <= '9':
		f.add(name, "", "the name %q starts with a digit, which only Terraform 0.11 allows", f.decl.Name).shownBy(diag.InvalidLabel).
			advise("Rename it. Move a resource or module in the state first, with terraform state mv under 0.11, or it is replaced.")
	case f.decl.Kind == module.ProviderConfig:
		f.providerVersion()
	}
	for _, block := range f.decl.Block.Body.Blocks {
		if f.decl.Kind == module.Resource && block.Type.Name == "provisioner" && !block.Body.Partial && !f.decl.Body.Partial {
			f.provisioner(block)
		}
	}
}

// defaultHosts are the addresses that these resources gave their connections in 0.11.
var defaultHosts = map[string]string{
	"aws_instance":              "coalesce(self.public_ip, self.private_ip)",
	"aws_spot_instance_request": "coalesce(self.public_ip, self.private_ip)",
	"digitalocean_droplet":      "self.ipv4_address",
	"hcloud_server":             "self.ipv4_address",
}

func (f *finder) provisioner(block *syntax.Block) {
	kind := block.Label(0)
	if slices.Contains(lang.RemovedProvisioners, kind) {
		f.add(block.Labels[0].Span, "", "the %s provisioner of Terraform 0.11 has been removed", kind).lingering().shownBy(diag.UnknownType).
			advise("Run the tool with a remote-exec provisioner.")
		return
	}
	connections := slices.DeleteFunc(
		[]*syntax.Block{f.decl.Block.Body.Block("connection"), block.Body.Block("connection")},
		func(b *syntax.Block) bool { return b == nil },
	)
	hasHost := slices.ContainsFunc(connections, func(b *syntax.Block) bool { return b.Body.Attribute("host") != nil || b.Body.Partial })
	host := defaultHosts[f.decl.Type]
	const advice = "Terraform 0.11 took it from the resource. Set host, as a rule to an attribute of self."
	switch {
	case hasHost || len(f.decl.Overrides) > 0 || block.Body.Attribute("connection") != nil || f.decl.Body.Attribute("connection") != nil:
	case len(connections) > 0:
		c := f.add(connections[0].Type.Span, "Add the host", "the connection has no host, which only Terraform 0.11 allows").advise(advice)
		if host != "" {
			f.addLines(c, f.file, connections[0], "host = "+host)
		}
	case f.old && (kind == "remote-exec" || kind == "file"):
		c := f.add(block.Type.Span, "Add a connection", "the provisioner has no connection, which only Terraform 0.11 allows").advise(advice)
		if host != "" {
			f.addLines(c, f.file, block, "connection {", "  host = "+host, "}")
		}
	}
}

func (f *finder) addLines(c *construct, file *syntax.File, block *syntax.Block, lines ...string) {
	for _, edit := range AppendTo(file, block, lines...) {
		c.edit(edit)
	}
}

// AppendTo returns the edits that add lines at the end of a block, or of the file if the block is nil.
func AppendTo(file *syntax.File, block *syntax.Block, lines ...string) []syntax.Edit {
	newline := hcl1.Newline(file.Text)
	insert := func(at int, text string) syntax.Edit {
		return syntax.Edit{Location: syntax.Location{Path: file.Path, Span: span(at, at)}, Text: text}
	}
	if block == nil {
		gap := newline
		if !strings.HasSuffix(file.Text, "\n") {
			gap += newline
		}
		return []syntax.Edit{insert(len(file.Text), gap+strings.Join(lines, newline)+newline)}
	}
	indent, closing := hcl1.Indent(file.Text, block.Start), block.Body.End-1
	text := indent + "  " + strings.Join(lines, newline+indent+"  ") + newline
	if before := strings.TrimRight(file.Text[:closing], " \t"); strings.HasSuffix(before, "\n") {
		return []syntax.Edit{insert(len(before), text)}
	}
	edits := []syntax.Edit{insert(closing, newline+text+indent)}
	if len(block.Body.Attributes) > 0 {
		edits = append(edits, insert(block.Body.Start+1, newline+indent+" "))
	}
	return edits
}

// AddSettings returns the edits that add lines to a module's terraform block, which is made if there is none.
func AddSettings(files []*syntax.File, lines ...string) []syntax.Edit {
	files = slices.DeleteFunc(slices.Clone(files), func(file *syntax.File) bool { return !isNative(file) || isOverride(file) })
	if len(files) == 0 {
		return nil
	}
	home := files[0]
	for _, file := range files {
		if block := file.Body.Block("terraform"); block != nil && !block.Body.Partial {
			return AppendTo(file, block, lines...)
		}
		if name := baseName(file); name == "main.tf" || name == "versions.tf" {
			home = file
		}
	}
	return AppendTo(home, nil, enclosed("terraform", lines)...)
}

func enclosed(header string, lines []string) []string {
	block := []string{header + " {"}
	for _, line := range lines {
		block = append(block, "  "+line)
	}
	return append(block, "}")
}

func (f *finder) providerVersion() {
	attribute, provider := f.decl.Block.Body.Attribute("version"), f.decl.Provider
	if attribute == nil || provider == nil {
		return
	}
	c := f.add(attribute.Name.Span, "Move to required_providers", "a provider's version belongs in required_providers").
		shownBy(diag.Deprecated)
	c.Code, c.Severity = diag.Deprecated, diag.Warning
	constraint, _ := syntax.StringOf(attribute.Value)
	if !module.IsConstraint(constraint) || isOverride(f.file) || f.module.Broken {
		return
	}
	if provider.Required.Path == "" {
		edits := f.requireProvider(provider)
		if len(edits) == 0 {
			return
		}
		for _, edit := range edits {
			c.edit(edit)
		}
	} else if !f.isRequired(provider, constraint) {
		return
	}
	c.replace(hcl1.WithLine(f.file.Text, attribute.Span), "")
}

// requireProvider adds an entry with the constraints of all the provider's blocks.
func (f *finder) requireProvider(provider *module.Provider) []syntax.Edit {
	var constraints []string
	for _, decl := range f.module.Decls {
		if decl.Kind == module.ProviderConfig && decl.Provider == provider && decl.Body.Attribute("version") != nil {
			if text, _ := syntax.StringOf(
				decl.Body.Attribute("version").Value,
			); module.IsConstraint(text) &&
				!slices.Contains(constraints, text) {
				constraints = append(constraints, text)
			}
		}
	}
	fields := []string{"version = " + strconv.Quote(strings.Join(constraints, ", "))}
	if schema := provider.Choice.Provider; schema != nil && schema.Address.Name == provider.Name {
		fields = slices.Insert(fields, 0, "source  = "+strconv.Quote(schema.Address.Namespace+"/"+schema.Address.Name))
	}
	entry := enclosed(provider.Name+" =", fields)
	for _, file := range f.module.Files {
		for _, block := range file.Body.Blocks {
			if required := block.Body.Block("required_providers"); block.Type.Name == "terraform" && required != nil {
				if !isNative(file) {
					return nil
				}
				return AppendTo(file, required, entry...)
			}
		}
	}
	return AddSettings(f.module.Files, enclosed("required_providers", entry)...)
}

// isRequired reports whether the provider's entry in required_providers already holds a constraint.
func (f *finder) isRequired(provider *module.Provider, constraint string) (found bool) {
	terms := func(text string) []string { return strings.Split(strings.ReplaceAll(text, " ", ""), ",") }
	for _, file := range f.module.Files {
		for _, node := range syntax.PathTo(file.Body, provider.Required.Span.Start) {
			if file.Path != provider.Required.Path || !astutil.Is[*syntax.Attribute](node) {
				continue
			}
			syntax.Walk(node, func(node syntax.Node) bool {
				if literal, ok := node.(*syntax.Literal); ok {
					text, _ := syntax.StringOf(literal)
					found = found || !slices.ContainsFunc(terms(constraint), func(term string) bool { return !slices.Contains(terms(text), term) })
				}
				return true
			})
		}
	}
	return found
}
