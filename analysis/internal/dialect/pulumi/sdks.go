package pulumi

import (
	"path/filepath"
	"strings"

	"tfls/analysis/internal/dialect/pulumi/yamltree"
)

// SDKFolder is where `pulumi package add` declares a project's packages, directly or in a folder for each.
const SDKFolder = "sdks"

func isInSDKFolder(dir, path string) bool {
	return strings.HasPrefix(path, filepath.Join(dir, SDKFolder)+string(filepath.Separator))
}

// readSDK takes the version that a package's declaration pins, which is the one that Pulumi runs.
func (c *checker) readSDK(file *yamltree.File) {
	declared := file.Root
	if declared.Get("packageDeclarationVersion") == nil {
		return
	}
	// A plugin that takes parameters makes a package with a name and version of its own.
	made := declared
	if parameterization := declared.Get("parameterization"); parameterization != nil {
		made = parameterization
	}
	name := made.Get("name").Str()
	need := c.pins[name]
	need.Name, need.Server = name, declared.Get("downloadUrl").Str()
	version := strings.TrimPrefix(made.Get("version").Str(), "v")
	if len(need.Parameters) > 0 {
		need.PackageVersion = version
	} else if version != "" {
		need.Version = version
	}
	c.pins[name] = need
}
