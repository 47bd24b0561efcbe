package engine

import (
	"path/filepath"
	"strings"
	"sync"

	"tfls/analysis/internal/files/project"
	"tfls/analysis/internal/module"
	"tfls/schema/modcache"
)

// remoteDir returns the folder of a remote module, or "". The root's own copy is the one that Terraform
// will use. Failing that, the cache of `tfls get` serves, and then the copy of another root.
func (s *Snapshot) remoteDir(request SourceRequest, setting *Setting) string {
	source, ok := modcache.ParseSource(request.Source)
	if !ok {
		return ""
	}
	if dir := setting.installedDir(request.Name, source, request.Version); dir != "" {
		return dir
	}
	key := [2]string{request.Source, request.Version}
	if dir, isKnown := s.remoteDirs.Load(key); isKnown {
		return dir.(string)
	}
	dir, isCached := modcache.Cache{Dir: s.Workspace.Options.CacheDir}.Find(source, request.Version)
	if !isCached {
		dir = s.borrowedDir(source, request.Version)
	}
	known, _ := s.remoteDirs.LoadOrStore(key, dir)
	return known.(string)
}

// isInCache reports whether a path, with links resolved, is among the modules that `tfls get` has downloaded.
func (s *Snapshot) isInCache(path string) bool {
	if s.Workspace.Options.CacheDir == "" {
		return false
	}
	modules, _ := filepath.Abs(filepath.Join(s.Workspace.Options.CacheDir, "modules")) // it fails only with no working folder
	return strings.HasPrefix(path, s.View.Resolve(modules)+string(filepath.Separator))
}

// borrowedDir returns the folder of a module that any root in the project has installed, or "".
func (s *Snapshot) borrowedDir(source modcache.Source, constraint string) string {
	for _, root := range s.rootsThatInstalled(source.Package) {
		for _, entry := range s.readManifest(root) {
			if entry.source.Package != source.Package || !s.isSameChoice(root, entry, constraint) {
				continue
			}
			// Terraform installs the whole package, whichever folder of it the call names.
			top := strings.TrimSuffix(entry.Dir, string(filepath.Separator)+filepath.FromSlash(entry.source.Subdir))
			if dir := filepath.Join(top, filepath.FromSlash(source.Subdir)); s.View.HasModule(dir) {
				return dir
			}
		}
	}
	return ""
}

// isSameChoice reports whether a constraint would give the release that another root has installed. It is not enough
// that it allows it: that root may pin an old release, which lacks inputs that this call passes.
func (s *Snapshot) isSameChoice(root string, entry installedModule, constraint string) bool {
	wanted := modcache.Key(entry.source, constraint)
	if wanted == modcache.Key(entry.source, entry.Version) {
		return true
	}
	chosen, err := s.chosenSetting(root)
	if err != nil || !allows(constraint, entry.Version) {
		return false
	}
	_, caller, err := s.load(s.View.Resolve(entry.callerDir), chosen.sealed())
	if err != nil {
		return false
	}
	call := caller.Lookup(module.Address{Kind: module.Call, Name: entry.Key[strings.LastIndex(entry.Key, ".")+1:]})
	return call != nil && wanted == modcache.Key(entry.source, module.StringArgument(call.Body, "version"))
}

// installations says which roots of one index have installed each package.
type installations struct {
	mu    sync.Mutex // guards the rest
	index *project.Index
	roots map[string][]string
}

// rootsThatInstalled reads every manifest, but not again at each keystroke.
func (s *Snapshot) rootsThatInstalled(pkg string) []string {
	if s.Index == nil {
		return nil
	}
	known := &s.downloads.installations
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.index != s.Index {
		known.index, known.roots = s.Index, map[string][]string{}
		for _, dir := range s.Index.Dirs {
			if !s.Index.IsRoot(dir) {
				continue
			}
			for _, entry := range s.readManifest(dir) {
				if roots := known.roots[entry.source.Package]; len(roots) == 0 || roots[len(roots)-1] != dir {
					known.roots[entry.source.Package] = append(roots, dir)
				}
			}
		}
	}
	return known.roots[pkg]
}
