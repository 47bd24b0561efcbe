package engine

import (
	"cmp"
	"container/list"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/ignore"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parallel"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// folder is all that is cached for one folder.
type folder struct {
	dir        string
	weight     int           // guarded by folderCache.mu, like the next two
	dataWeight int           // the part of the weight that is data files
	listed     *list.Element // nil while it must not be evicted
	releases   atomic.Pointer[releases]
	checked    atomic.Pointer[folder] // a copy from after its last check, which never changes

	mu      sync.Mutex // guards the rest. Nothing that reaches another folder runs under it.
	files   map[string]*parsedFile
	modules map[uint64]*loaded // by Setting.digest
	pulumi  *pulumiRun

	dataMu sync.Mutex
	data   map[string]dataFile
}

type parsedFile struct {
	content source.Content
	result  *parse.Result
	legacy  *parse.Result // the text as Terraform 0.11 reads it, made on demand
	seenBy  uint64        // the last snapshot to find it current

	module     *module.Module // of a Terragrunt file
	declaredIn *parse.Result  // the tree that it was made from

	comments   *ignore.Comments
	commentsOf string // the text that they were read from
}

// Parse returns a file parsed as its name says; a file of no known kind, as a template unless it ends in .hcl.
// One that cannot be read has a diagnostic and an empty tree.
func (s *Snapshot) Parse(path string) *parse.Result {
	f, role := s.folder(filepath.Dir(path)), source.KindOf(filepath.Base(path)).Role
	isLegacy := (role == source.Config || role == source.Variables) && s.IsLegacy(f.dir)
	f.mu.Lock()
	defer f.mu.Unlock()
	return s.parseIn(f, []string{filepath.Base(path)}, isLegacy)[0]
}

// parseAll brings files of a locked folder up to date, in parallel.
func (s *Snapshot) parseAll(f *folder, names []string) []*parse.Result {
	if f.files == nil {
		f.files = map[string]*parsedFile{}
	}
	var stale []func()
	for _, name := range names {
		file := f.files[name]
		if file == nil {
			file = &parsedFile{}
			f.files[name] = file
		}
		if work := s.refresh(file, filepath.Join(f.dir, name)); work != nil {
			stale = append(stale, work)
			f.dropIfHuge(file)
		}
	}
	parallel.Each(len(stale), runtime.GOMAXPROCS(0), func(i int) { stale[i]() })
	results := make([]*parse.Result, len(names))
	for i, name := range names {
		results[i] = f.files[name].result
	}
	if len(stale) > 0 {
		bytes := 0
		for name, file := range f.files {
			bytes += len(file.content.Text)
			if !s.View.Has(f.dir, name) {
				delete(f.files, name)
			}
		}
		s.Workspace.weigh(f, bytes)
	}
	return results
}

// dropIfHuge frees all that was made from a huge JSON file that has changed. None of
// its tree can be reused, and keeping the old version beside the new would double the memory.
func (f *folder) dropIfHuge(file *parsedFile) {
	if file.result != nil && file.result.File.Dialect == syntax.JSON && len(file.content.Text) > limit.CachedSourceBytes {
		file.result, f.modules = nil, nil
		f.checked.Store(nil)
	}
}

// refresh returns the work that makes a file current, or nil if it is.
func (s *Snapshot) refresh(file *parsedFile, path string) func() {
	if file.seenBy == s.id {
		return nil
	}
	content, err := s.View.Refresh(path, file.content)
	if err == nil && file.result != nil && file.content.Text == content.Text && content.Text != "" {
		file.content, file.seenBy = content, s.id
		return nil
	}
	return func() {
		if err != nil {
			file.result = s.unreadable(path, err)
		} else if file.result == nil || content.Text != "" || file.result.File.Partial || file.content.Text != "" {
			file.result = parseByKind(path, content.Text, file.result)
		}
		file.content, file.seenBy = content, s.id
	}
}

func (s *Snapshot) unreadable(path string, err error) *parse.Result {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	if target := s.View.LinkTarget(path); target != "" && errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("it links to %s, which does not exist", target)
	}
	code := diag.UnreadableFile
	if errors.Is(err, source.ErrTooLarge) {
		code = diag.Limit
	}
	return &parse.Result{
		File:        &syntax.File{Path: path, Body: &syntax.Body{}, Partial: true},
		Diagnostics: []diag.Diagnostic{code.At(path, syntax.Span{}, "%s cannot be read: %v", filepath.Base(path), err)},
	}
}

func parseByKind(path, text string, previous *parse.Result) *parse.Result {
	switch kind := source.KindOf(filepath.Base(path)); {
	case source.IsNickel(path):
		return &parse.Result{File: &syntax.File{Path: path, Text: text, Body: &syntax.Body{}}}
	case kind.Role == source.Other && source.IsHCL(path) && strings.HasSuffix(path, ".json"):
		return parse.JSON(path, text, module.Guide(nil, lang.Terragrunt.Body))
	case kind.Role == source.Other && source.IsHCL(path):
	case kind.Role == source.Other || kind.Role == source.Template:
		return parse.Template(path, text)
	case kind.JSON:
		if kind.Role == source.Config && len(text) > limit.LargeFile {
			// Its module parses it again, once it knows the providers.
			return parse.JSONHeaders(path, text, module.Guide(nil, cmp.Or(kind.Language.Body, lang.Unknown)))
		}
		return parse.JSON(path, text, module.Guide(nil, cmp.Or(kind.Language.Body, lang.Unknown)))
	}
	return parse.Native(path, text, previous)
}
