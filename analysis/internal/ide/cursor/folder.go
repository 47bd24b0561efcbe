package cursor

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// hasModuleSource reports whether the source argument of a block names a module or a stack.
func (p *probe) hasModuleSource(block *syntax.Block) bool {
	return block.Type.Name == "module" || p.place.Language.KindOf(block.Type.Name).IsCall()
}

// modulePath lists the folders that can continue the source of a module call.
func (p *probe) modulePath(content syntax.Span) Cursor {
	typed := p.Text[content.Start:p.mark.Start]
	parent := typed[:strings.LastIndexByte(typed, '/')+1]
	c := Cursor{Place: ModulePath, Word: syntax.Span{Start: content.Start + len(parent), End: content.End}}
	if n := strings.IndexByte(p.Text[p.mark.End:content.End], '/'); n >= 0 {
		c.Word.End = p.mark.End + n
	}
	switch {
	case parent == "":
		for _, relative := range p.nearbyFolders() {
			c.Offers = append(c.Offers, p.folderOffer(relative, relative))
		}
		c.Offers = append(c.Offers, Offer{Name: "./", Kind: Folder}, Offer{Name: "../", Kind: Folder})
	case source.IsLocal(parent):
		for _, name := range p.subfolders(filepath.Join(p.Module.Dir, parent)) {
			if filepath.Join(p.Module.Dir, parent, name) != p.Module.Dir {
				c.Offers = append(c.Offers, p.folderOffer(name, parent+name))
			}
		}
	}
	return c
}

func (p *probe) folderOffer(name, relative string) Offer {
	dir, body := filepath.Join(p.Module.Dir, relative), innermost[*syntax.Body](p)
	if !p.snapshot.View.HasModule(dir) {
		return Offer{Name: name + "/", Kind: Folder}
	}
	return Offer{Name: name, Kind: Module, Detail: "module", Needs: func() []Offer {
		if p.Role != source.Config {
			return nil
		}
		return slices.DeleteFunc(p.requiredInputs(dir), func(input Offer) bool { return body.Attribute(input.Name) != nil })
	}}
}

// nearbyModules lists new calls of the modules in the usual places, each named after its folder.
func (p *probe) nearbyModules() (offers []Offer) {
	for _, relative := range p.nearbyFolders() {
		if name := path.Base(relative); isName(name) && p.Module.Lookup(module.Address{Kind: module.Call, Name: name}) == nil {
			offers = append(offers, Offer{Name: name, Kind: Module, Detail: relative, Needs: func() []Offer {
				from := Offer{Name: "source", Kind: Argument, Type: types.AnyString, Example: relative}
				return append([]Offer{from}, p.requiredInputs(filepath.Join(p.Module.Dir, relative))...)
			}})
		}
	}
	return offers
}

// nearbyFolders returns the relative paths of the modules in the places where teams keep them.
func (p *probe) nearbyFolders() (found []string) {
	for _, parent := range [...]string{"./", "./modules/", "../modules/", "../../modules/"} {
		for _, name := range p.subfolders(filepath.Join(p.Module.Dir, parent)) {
			if dir := filepath.Join(p.Module.Dir, parent, name); dir != p.Module.Dir && p.snapshot.View.HasModule(dir) {
				found = append(found, parent+name)
			}
		}
	}
	return found
}

// subfolders returns the names of the folders in one, and of the links to folders, other than hidden ones.
func (p *probe) subfolders(dir string) (names []string) {
	view := p.snapshot.View
	entries, _ := view.Entries(dir) // one that cannot be read has none
	for _, entry := range entries {
		if !entry.Type.IsRegular() && !strings.HasPrefix(entry.Name, ".") && view.IsDir(filepath.Join(dir, entry.Name)) {
			names = append(names, entry.Name)
		}
	}
	return names
}

func (p *probe) requiredInputs(dir string) (inputs []Offer) {
	checker, err := p.snapshot.Checker(p.Ctx, dir)
	if err != nil {
		return nil
	}
	for _, decl := range checker.Module.Decls {
		if decl.Kind != module.Variable || decl.Shadowed {
			continue
		}
		if variable := checker.Variable(decl); variable.Default == nil {
			inputs = append(inputs, Offer{Name: decl.Name, Kind: Argument, Type: variable.Constraint, Required: true})
		}
	}
	return inputs
}
