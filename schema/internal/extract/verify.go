package extract

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
)

// VerifiedPlugin has program check the provider's package against its hashes, and returns the absolute path of the
// plugin in it. It does not run the plugin.
func VerifiedPlugin(ctx context.Context, program string, provider Provider) (plugin string, err error) {
	err = inWorkspace(ctx, program, provider, func(w workspace, _ *tfexec.Terraform) error {
		installed := Provider{Address: provider.Address, Version: provider.Version, Mirror: filepath.Join(w.dir, ".terraform", "providers")}
		// Init has installed the package for its own platform alone.
		platforms, _ := os.ReadDir(installed.Dir())
		// tofu leaves a lock file beside it.
		platforms = slices.DeleteFunc(platforms, func(entry os.DirEntry) bool { return entry.Type().IsRegular() })
		if len(platforms) != 1 {
			return fmt.Errorf("%s did not install the provider", filepath.Base(program))
		}
		dir, err := resolve(filepath.Join(provider.Dir(), platforms[0].Name()))
		if err != nil {
			return err
		}
		files, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, file := range files {
			if strings.HasPrefix(file.Name(), "terraform-provider-") && !file.IsDir() {
				plugin = filepath.Join(dir, file.Name())
				return nil
			}
		}
		return errors.New("the provider's package holds no program")
	})
	return plugin, err
}
