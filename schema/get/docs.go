package get

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"tfls/schema"
	"tfls/schema/manual"
)

// getDocs takes a release's documentation from its repository. The public registries
// require that to be on GitHub, under a name and with tags that follow from the address.
func (r *run) getDocs(ctx context.Context, address schema.Address, version string) {
	path := manual.Path(r.CacheDir, address, version)
	if path == "" || !r.take(path) {
		return
	}
	outcome := Outcome{Name: "documentation of " + address.Namespace + "/" + address.Name + " " + version, Optional: true}
	outcome.AlreadyCached = manual.IsIntact(path)
	if !outcome.AlreadyCached {
		outcome.Err = r.download(ctx, outcome.Name, func(ctx context.Context, dir string) error {
			repository := "https://github.com/" + address.Namespace + "/terraform-provider-" + address.Name
			if err := checkOutDocs(ctx, dir, repository, "v"+version); err != nil {
				return err
			}
			archive, err := manual.Archive(os.DirFS(dir))
			if err != nil {
				return err
			}
			return r.store(path, archive)
		})
	}
	r.finish(ctx, outcome)
}

// checkOutDocs fetches one commit, and of its files only those in the folders of the manual.
func checkOutDocs(ctx context.Context, dir, repository, tag string) error {
	program, err := exec.LookPath("git")
	if err != nil {
		return errors.New("git is not on PATH")
	}
	git := command{program: program, dir: dir}
	// With links checked out as plain files, no page can lead to a file of the user's.
	err = git.run(ctx, "clone", "--quiet", "--depth=1", "--filter=blob:none", "--no-checkout", "--branch", tag,
		"--config", "core.symlinks=false", "--config", "core.hooksPath="+filepath.Join(dir, ".git", "no-hooks"), "--", repository, ".")
	if err != nil {
		return err
	}
	if err := git.run(ctx, append([]string{"sparse-checkout", "set", "--cone"}, manual.Folders()...)...); err != nil {
		return err
	}
	return git.run(ctx, "checkout", "--quiet")
}
