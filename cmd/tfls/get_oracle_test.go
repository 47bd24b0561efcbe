//go:build oracle

package main

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestGet runs each archive in testdata/get with terraform and with tofu. Both, and git, can reach only
// the script's own folder, the mirror of providers and a registry on loopback. A script has these commands too:
//
//	commit NAME TAG    commits the folder repos/NAME, which https://github.com/acme/NAME then leads to, and tags it
//	requests PATH N    asserts how often the registry was asked for a path
//	await PATH         waits until the registry has been asked for a path
//	nowhere TEXT DIR   asserts that no file under a folder holds a text
func TestGet(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:                 filepath.Join("testdata", "get"),
				RequireExplicitExec: true,
				Setup:               func(env *testscript.Env) error { return setUpDownloads(env, program) },
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"exits": positive(scriptExits), "commit": positive(scriptCommit), "requests": positive(scriptRequests),
					"await": positive(scriptAwait), "nowhere": positive(scriptNowhere),
				},
			})
		})
	}
}

const cliConfig = `
host "registry.terraform.io" { services = { "modules.v1" = "%[1]s/modules/" } }
host "registry.opentofu.org" { services = { "modules.v1" = "%[1]s/modules/" } }
host "private.test" { services = { "modules.v1" = "%[1]s/private/" } }
provider_installation {
  filesystem_mirror { path = %[2]q }
}
`

const gitConfig = `
[url "file://%[1]s/repos/"]
	insteadOf = https://github.com/acme/
	insteadOf = https://github.com/hashicorp/
	insteadOf = https://robot:s3cret-password@github.com/acme/
[uploadpack]
	allowFilter = true
[user]
	name = test
	email = test@example.com
`

func setUpDownloads(env *testscript.Env, program string) error {
	path, err := exec.LookPath(program)
	mirror := os.Getenv("TFLS_TEST_PROVIDERS")
	if err != nil || mirror == "" {
		return fmt.Errorf("the test needs %s on PATH, and TFLS_TEST_PROVIDERS", program)
	}
	r := &registry{work: env.WorkDir, asked: map[string]int{}}
	server := httptest.NewServer(r)
	env.Defer(func() {
		server.CloseClientConnections()
		server.Close()
	})
	env.Values["registry"] = r
	home := filepath.Join(env.WorkDir, ".home")
	for name, value := range map[string]string{
		"HOME": home, "TF_CLI_CONFIG_FILE": filepath.Join(home, "cli.tfrc"), "TFLS_CACHE_DIR": filepath.Join(env.WorkDir, "cache"),
		"GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_NOSYSTEM": "1", "HTTPS_PROXY": server.URL, "HTTP_PROXY": server.URL,
		"PATH": home + string(os.PathListSeparator) + env.Getenv("PATH"), "REGISTRY": server.URL,
	} {
		env.Setenv(name, value)
	}
	// The one program answers to both names, and the mirror serves both registries.
	for _, err := range []error{
		os.MkdirAll(filepath.Join(home, "mirror"), 0o755),
		os.Symlink(path, filepath.Join(home, "terraform")),
		os.Symlink(path, filepath.Join(home, "tofu")),
		linkProvider(filepath.Join(home, "mirror"), mirror),
		os.WriteFile(filepath.Join(home, "cli.tfrc"), fmt.Appendf(nil, cliConfig, server.URL, filepath.Join(home, "mirror")), 0o600),
		os.WriteFile(filepath.Join(home, ".gitconfig"), fmt.Appendf(nil, gitConfig, env.WorkDir), 0o600),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

// linkProvider offers two releases of the random provider as acme/random, for which no schema is built in.
func linkProvider(to, mirror string) error {
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		for _, version := range []string{"3.6.3", "3.9.0"} {
			platforms, _ := filepath.Glob(filepath.Join(mirror, "registry.terraform.io/hashicorp/random", version, "*"))
			dir := filepath.Join(to, host, "acme/random", version)
			if err := os.MkdirAll(dir, 0o755); err != nil || len(platforms) == 0 {
				return fmt.Errorf("cannot offer random %s from the mirror: %w", version, err)
			}
			if err := os.Symlink(platforms[0], filepath.Join(dir, filepath.Base(platforms[0]))); err != nil {
				return err
			}
		}
	}
	return nil
}

// registry serves acme/NAME/git from the repository NAME, and acme/NAME/zip as an archive of the folder repos/NAME.
// The module named "hung" never answers while the file "hang" exists, and /private/ wants the token "the-right-token".
type registry struct {
	work  string
	mu    sync.Mutex
	asked map[string]int
}

func (r *registry) count(path string, more int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked[path] += more
	return r.asked[path]
}

func (r *registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.count(request.URL.Path, 1)
	parts := append(strings.Split(request.URL.Path, "/"), make([]string, 6)...)
	area, name, form, version := parts[1], parts[3], parts[4], parts[5]
	_, noHang := os.Stat(filepath.Join(r.work, "hang"))
	switch {
	case request.URL.Host != "" || request.Method == http.MethodConnect: // as the proxy, it lets nothing out
		http.Error(w, "no network", http.StatusForbidden)
	case name == "hung" && noHang == nil:
		<-request.Context().Done()
	case area == "private" && request.Header.Get("Authorization") != "Bearer the-right-token":
		http.Error(w, "refused: "+request.Header.Get("Authorization"), http.StatusUnauthorized)
	case area == "archive":
		archive := zip.NewWriter(w)
		_ = archive.AddFS(os.DirFS(filepath.Join(r.work, "repos", strings.TrimSuffix(parts[2], ".zip")))) // the script fails without it
		_ = archive.Close()
	case version == "versions":
		fmt.Fprint(w, `{"modules":[{"versions":[{"version":"1.0.0"},{"version":"1.1.0"},{"version":"2.0.0"}]}]}`)
	case form == "git":
		w.Header().Set("X-Terraform-Get", "git::https://github.com/acme/"+name+"?ref=v"+version)
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("X-Terraform-Get", "http://"+request.Host+"/archive/"+name+".zip//top?signature=signed-by-registry")
		w.WriteHeader(http.StatusNoContent)
	}
}

func scriptCommit(ts *testscript.TestScript, args []string) {
	for _, command := range [][]string{{"init", "-q", "-b", "main"}, {"add", "."}, {"commit", "-q", "-m", args[1]}, {"tag", args[1]}} {
		ts.Check(ts.Exec("git", append([]string{"-C", filepath.Join(ts.Getenv("WORK"), "repos", args[0])}, command...)...))
	}
}

func scriptRequests(ts *testscript.TestScript, args []string) {
	if got := ts.Value("registry").(*registry).count(args[0], 0); strconv.Itoa(got) != args[1] {
		ts.Fatalf("%s was asked for %d times, want %s", args[0], got, args[1])
	}
}

func scriptAwait(ts *testscript.TestScript, args []string) {
	for deadline := time.Now().Add(time.Minute); ts.Value("registry").(*registry).count(args[0], 0) == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%s was never asked for", args[0])
		}
	}
}

func scriptNowhere(ts *testscript.TestScript, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); strings.Contains(path+string(text), args[0]) {
			ts.Fatalf("%s holds %s", path, args[0])
		}
		return err
	}))
}
