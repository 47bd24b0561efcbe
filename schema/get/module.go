package get

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfls/schema/modcache"
)

func (r *run) getModule(ctx context.Context, m Module) {
	entry, isCached := r.modules.Lookup(m.Source, m.Version)
	isCached = isCached && r.modules.IsIntact(entry)
	if isCached && (m.isPinned() || r.isCurrent(entry.Downloaded)) {
		r.finish(ctx, Outcome{Name: m.name(entry.Version), AlreadyCached: true})
		return
	}
	err := r.download(ctx, m.name(m.Version), func(ctx context.Context, dir string) error {
		download, err := r.install(ctx, dir, m)
		if err == nil {
			entry, err = r.modules.Store(m.Source, m.Version, download)
		}
		return err
	})
	if err != nil {
		r.finish(ctx, Outcome{Name: m.name(m.Version), Err: err, Optional: isCached, AlreadyCached: isCached})
		return
	}
	r.finish(ctx, Outcome{Name: m.name(entry.Version)})
}

func (m Module) name(version string) string {
	if !m.Source.Registry {
		version = ""
	}
	return strings.TrimSpace("module " + m.Source.String() + " " + version)
}

// isPinned reports whether the call names one release or commit, which is taken never to change.
func (m Module) isPinned() bool {
	if m.Source.Registry {
		return exactVersion(m.Version) != ""
	}
	isCommitOrRelease, _ := regexp.MatchString(`^[0-9a-f]{7,64}$|(^|[/_-])v?\d+\.\d+\.\d+(-[\w.]+)?$`, m.Source.Ref())
	return isCommitOrRelease
}

// exactVersion returns the one version that a constraint allows, or "".
func exactVersion(constraint string) string {
	version := strings.Trim(constraint, "=v \t")
	if isExact, _ := regexp.MatchString(`^\d+\.\d+\.\d+([-+][\w.+-]+)?$`, version); isExact {
		return version
	}
	return ""
}

// packagePath is where the installer puts the one call of the temporary root.
const packagePath = ".terraform/modules/wanted"

// install has the installer download one package, and none of the modules that it calls. Those are
// downloads of their own, so that each is fetched once and fails alone.
func (r *run) install(ctx context.Context, dir string, m Module) (modcache.Download, error) {
	program, err := r.installer(m.OpenTofu)
	if err != nil {
		return modcache.Download{}, err
	}
	// The installer always downloads the whole package, and then follows the calls in the folder
	// that was asked for. This folder has none.
	folder := "."
	if m.Source.Git || m.Source.Registry {
		folder = ".git"
	}
	file := hclwrite.NewFile()
	call := file.Body().AppendNewBlock("module", []string{path.Base(packagePath)}).Body()
	call.SetAttributeValue("source", cty.StringVal(m.Source.At(folder)))
	if m.Source.Registry && m.Version != "" {
		call.SetAttributeValue("version", cty.StringVal(m.Version))
	}
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), file.Bytes(), 0o600); err != nil {
		return modcache.Download{}, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	progress := &installProgress{installed: stop}
	err = command{program: program, dir: dir, stdout: progress, address: m.Source.At(".")}.run(ctx, "get", "-no-color")
	if !progress.isInstalled {
		return modcache.Download{}, cmp.Or(err, errors.New(filepath.Base(program)+" did not say where it put the module"))
	}
	download := modcache.Download{Dir: filepath.Join(dir, filepath.FromSlash(packagePath))}
	download.Subdir = path.Clean("./" + strings.TrimSuffix(progress.subdir, folder))
	if m.Source.Registry {
		download.Version = progress.version
	}
	return download, nil
}

// installProgress reads the two lines that the installer prints for the call. Its manifest would say the same, but
// is written only if the package and all that it calls are valid for this release of the tool.
type installProgress struct {
	installed func()

	partial         []byte
	version, subdir string
	isInstalled     bool
}

func (p *installProgress) Write(data []byte) (int, error) {
	p.partial = append(p.partial, data...)
	for {
		line, rest, isWhole := bytes.Cut(p.partial, []byte("\n"))
		if !isWhole {
			return len(data), nil
		}
		p.partial = rest
		p.read(strings.TrimSpace(filepath.ToSlash(string(line))))
	}
}

func (p *installProgress) read(line string) {
	name := path.Base(packagePath)
	if download, ok := strings.CutSuffix(line, " for "+name+"..."); ok {
		p.version = download[strings.LastIndex(download, " ")+1:]
	}
	if subdir, ok := strings.CutPrefix(line, "- "+name+" in "+packagePath); ok {
		p.subdir, p.isInstalled = subdir, true
		p.installed()
	}
}
