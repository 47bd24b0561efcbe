package schema

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary, linked under another name, stand in for terraform or pulumi.
func TestMain(m *testing.M) {
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	if name != "terraform" && name != "tofu" && name != "pulumi" {
		os.Exit(m.Run())
	}
	if err := standIn(name, filepath.Dir(os.Args[0]), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// standIn logs each call in bin. What `providers schema` does depends on the name of the provider.
func standIn(name, bin string, args []string) error {
	log, err := os.OpenFile(filepath.Join(bin, "log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	if args[0] == "provider" {
		signal.Ignore(os.Interrupt)
	}
	fmt.Fprintf(log, "%s %s pid=%d %q\n", name, strings.Join(args, " "), os.Getpid(), os.Environ())
	switch args[0] {
	case "version":
		fmt.Println(`{"terraform_version":"1.15.5"}`)
	case "init":
		mirror := strings.TrimPrefix(args[len(args)-1], "-plugin-dir=")
		if found, _ := filepath.Glob(filepath.Join(mirror, "*/*/*/*/*/terraform-provider")); len(found) == 0 {
			return errors.New("no package in the mirror")
		}
	case "package":
		return printPackage(args[3])
	case "providers":
		return printSchema(bin)
	case "provider":
		time.Sleep(time.Minute)
	}
	return nil
}

func printSchema(bin string) error {
	lock, err := os.ReadFile(LockFileName)
	if err != nil {
		return err
	}
	entries, err := parseLock(lock, LockFileName)
	if err != nil {
		return err
	}
	switch entries[0].address.Name {
	case "crashes":
		return errors.New("the plugin crashed" + strings.Repeat("\ngoroutine", 1e4))
	case "babbles":
		fmt.Println("not JSON")
		return nil
	case "silent":
		fmt.Println(`{"format_version":"1.0"}`)
		return nil
	case "hangs":
		signal.Ignore(os.Interrupt)
		provider := exec.Command(os.Args[0], "provider")
		provider.Stdout = os.Stdout
		return provider.Run()
	}
	text, err := os.ReadFile(filepath.Join(bin, "schema.json"))
	fmt.Println(strings.ReplaceAll(string(text), widgetSource, entries[0].address.String()))
	return err
}

// standIns makes PATH a folder that holds only the named programs, and returns a reader of their log.
func standIns(t *testing.T, names ...string) (log func() string) {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	for _, name := range names {
		if runtime.GOOS == "windows" {
			writeFile(t, filepath.Join(bin, name+".exe"), string(readFile(t, self)))
		} else if err := os.Symlink(self, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	writeFile(t, filepath.Join(bin, "schema.json"), string(readFile(t, widgetFile)))
	path := writeFile(t, filepath.Join(bin, "log"), "")
	t.Setenv("PATH", bin)
	t.Setenv("TF_DATA_DIR", "")
	return func() string { return string(readFile(t, path)) }
}

func lockText(source, version string) string {
	return fmt.Sprintf("provider %q {\n  version = %q\n  hashes = [\"h1:x\"]\n}\n", source, version)
}

// initializedRoot locks and installs version 1.0.0 of each provider.
func initializedRoot(t *testing.T, sources ...string) string {
	t.Helper()
	root, lock := t.TempDir(), ""
	for _, source := range sources {
		lock += lockText(source, "1.0.0")
		writeFile(t, filepath.Join(root, ".terraform/providers", source, "1.0.0/os_arch/terraform-provider"), "")
	}
	writeFile(t, filepath.Join(root, LockFileName), lock)
	return root
}
