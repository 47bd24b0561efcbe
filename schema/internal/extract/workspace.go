package extract

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

const cliConfigName = "empty.tfrc"

// workspace is a temporary root module that requires one provider.
type workspace struct {
	dir    string // with no symlink in it, as the system reports working folders
	mirror string // the only place init may install from
}

func prepare(dir string, provider Provider) (workspace, error) {
	dir, err := resolve(dir)
	if err != nil {
		return workspace{}, err
	}
	w := workspace{dir: dir, mirror: filepath.Join(dir, "mirror")}
	write := func(name string, text []byte) error { return os.WriteFile(filepath.Join(dir, name), text, 0o600) }
	if err := errors.Join(os.Mkdir(w.mirror, 0o700), write(cliConfigName, nil)); err != nil {
		return workspace{}, err
	}
	if link(provider, w.mirror) != nil {
		// Windows allows symlinks only to some users, and theirs are plain folders.
		w.mirror, err = filepath.Abs(provider.Mirror)
		if err != nil {
			return workspace{}, err
		}
	}
	return w, errors.Join(write("main.tf", configuration(provider)), write(".terraform.lock.hcl", lockFile(provider)))
}

// link puts the provider's packages in another mirror. Terraform follows a symlink in
// a mirror only at the last level, but a shared plugin cache may be linked at any.
func link(provider Provider, mirror string) error {
	platforms, err := os.ReadDir(provider.Dir())
	if err != nil {
		return err
	}
	linked := Provider{Address: provider.Address, Version: provider.Version, Mirror: mirror}
	if err := os.MkdirAll(linked.Dir(), 0o700); err != nil {
		return err
	}
	for _, platform := range platforms {
		target, err := resolve(filepath.Join(provider.Dir(), platform.Name()))
		if err != nil {
			continue // a dangling link, for a platform that may not be ours
		}
		if err := os.Symlink(target, filepath.Join(linked.Dir(), platform.Name())); err != nil {
			return err
		}
	}
	return nil
}

func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func configuration(provider Provider) []byte {
	file := hclwrite.NewFile()
	required := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	required.SetAttributeValue("this", cty.ObjectVal(map[string]cty.Value{
		"source":  cty.StringVal(provider.Address),
		"version": cty.StringVal(provider.Version),
	}))
	return file.Bytes()
}

// lockFile makes init verify the package before it runs and its schema is shared with
// other projects under this version's name.
func lockFile(provider Provider) []byte {
	file := hclwrite.NewFile()
	entry := file.Body().AppendNewBlock("provider", []string{provider.Address}).Body()
	entry.SetAttributeValue("version", cty.StringVal(provider.Version))
	var hashes []cty.Value
	for _, hash := range provider.Hashes {
		hashes = append(hashes, cty.StringVal(hash))
	}
	if len(hashes) > 0 {
		entry.SetAttributeValue("hashes", cty.ListVal(hashes))
	}
	return file.Bytes()
}

// environment passes on what a program needs in order to start, including through a
// version manager's shim, and nothing else: credentials come under too many names to list.
func (w workspace) environment() map[string]string {
	environment := map[string]string{
		"CHECKPOINT_DISABLE": "1",
		"TF_CLI_CONFIG_FILE": filepath.Join(w.dir, cliConfigName),
		"TF_DATA_DIR":        filepath.Join(w.dir, ".terraform"),
	}
	for _, name := range []string{
		"PATH", "HOME", "TMPDIR", "TMP", "TEMP",
		"PATHEXT", "SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
		"ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR", "TENV_ROOT", "TFENV_ROOT", "TOFUENV_ROOT",
		"TFENV_TERRAFORM_VERSION", "TOFUENV_TOFU_VERSION",
	} {
		if value, ok := os.LookupEnv(name); ok {
			environment[name] = value
		}
	}
	return environment
}
