// Command genpacks makes the built-in packs, which hold facts and none of the
// providers' prose. From the repository's root:
//
//	go run ./schema/internal/genpacks -mirror DIR [NAME...]
//	go run ./schema/internal/genpacks -json FILE NAME=VERSION...
//
// DIR is an unpacked provider mirror, such as a .terraform/providers folder. The newest
// version of each named hashicorp provider in it is run through terraform. With no
// name, every pack in the output folder is remade. FILE is the output of `terraform
// providers schema -json`, which does not state versions. The name "terraform" means
// the provider inside Terraform and takes no version.
//
// The same schemas and Go release give the same bytes.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"tfls/schema/internal/extract"
	"tfls/schema/internal/record"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "genpacks:", err)
		os.Exit(1)
	}
}

// source returns a provider's schema, and fills in its version if it can.
type source func(*extract.Provider) (*tfjson.ProviderSchema, error)

func run(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("genpacks", flag.ExitOnError)
	mirror := flags.String("mirror", "", "run the providers in this unpacked `folder`")
	jsonPath := flags.String("json", "", "read the schemas from this `file`")
	out := flags.String("out", filepath.Join("schema", "packs"), "write the packs in this `folder`")
	if err := flags.Parse(args); err != nil {
		return err
	}
	var read source
	var err error
	switch {
	case (*mirror == "") == (*jsonPath == ""):
		err = errors.New("give either -mirror or -json")
	case *mirror != "":
		read, err = fromMirror(ctx, *mirror)
	default:
		read, err = fromJSON(*jsonPath)
	}
	if err != nil {
		return err
	}
	names := flags.Args()
	if len(names) == 0 {
		names = existingPacks(*out)
		if len(names) == 0 {
			return fmt.Errorf("%s holds no pack to remake; name the providers", *out)
		}
	}
	for _, name := range names {
		if err := generate(name, read, *out); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func existingPacks(dir string) []string {
	entries, _ := os.ReadDir(dir) // the caller reports an empty result
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".pack"); ok {
			names = append(names, name)
		}
	}
	return names
}

func generate(argument string, read source, out string) error {
	name, wanted, _ := strings.Cut(argument, "=")
	provider := extract.Provider{Address: "registry.terraform.io/hashicorp/" + name, Version: wanted}
	if name == "terraform" {
		provider = extract.Provider{Address: extract.Core}
	}
	schema, err := read(&provider)
	if err != nil {
		return err
	}
	if _, err := version.NewSemver(provider.Version); err != nil && provider.Address != extract.Core {
		return fmt.Errorf("give its version, as in %s=1.2.3", name)
	}
	data, err := record.Pack(provider.Address, provider.Version, schema, record.FactsOnly)
	if err != nil {
		return err
	}
	path := filepath.Join(out, name+".pack")
	if err := os.WriteFile(path+".new", data, 0o644); err != nil {
		return err
	}
	fmt.Printf("%-12s %-8s %7d bytes\n", name, provider.Version, len(data))
	return os.Rename(path+".new", path)
}

func fromJSON(path string) (source, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var schemas tfjson.ProviderSchemas
	if err := json.Unmarshal(text, &schemas); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return func(provider *extract.Provider) (*tfjson.ProviderSchema, error) {
		if schema := schemas.Schemas[provider.Address]; schema != nil {
			return schema, nil
		}
		return nil, fmt.Errorf("%s has no schema for %s", path, provider.Address)
	}, nil
}

func fromMirror(ctx context.Context, mirror string) (source, error) {
	program, err := exec.LookPath("terraform")
	if err != nil {
		return nil, err
	}
	return func(provider *extract.Provider) (*tfjson.ProviderSchema, error) {
		provider.Mirror = mirror
		if provider.Version == "" && provider.Address != extract.Core {
			newest, err := newestIn(provider.Dir())
			if err != nil {
				return nil, err
			}
			provider.Version = newest
		}
		return extract.Schema(ctx, program, *provider)
	}, nil
}

func newestIn(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var newest *version.Version
	for _, entry := range entries {
		if v, err := version.NewSemver(entry.Name()); err == nil && (newest == nil || v.GreaterThan(newest)) {
			newest = v
		}
	}
	if newest == nil {
		return "", fmt.Errorf("%s holds no unpacked version", dir)
	}
	return newest.Original(), nil
}
