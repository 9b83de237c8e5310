//go:build packaging && linux

package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"playbook/golden/rig"
)

const version = "0.12.3"

// clone is a sandbox whose project is a clone, by URL, of a tagged commit of the working tree.
type clone struct {
	*rig.Sandbox
	t              *testing.T
	goTool, commit string
}

func newClone(t *testing.T) clone {
	c := clone{Sandbox: rig.NewSandbox(t), t: t, goTool: rig.Tool(t, "go")}
	checkout, err := filepath.Abs("../..")
	c.check(err)
	origin := c.Project
	c.Exec("git", "--work-tree", checkout, "add", "--all")
	c.Exec("git", "commit", "--quiet", "--message", "Release")
	c.Exec("git", "tag", "v"+version)
	c.Project = filepath.Join(c.Root, "clone")
	c.check(os.Mkdir(c.Project, 0o755))
	c.Exec("git", "clone", "--quiet", "file://"+origin, ".")
	c.commit = strings.TrimSpace(c.Exec("git", "rev-parse", "HEAD"))

	// The scratch home has no caches and no proxy setting of its own.
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY"}
	values, err := exec.Command(c.goTool, append([]string{"env"}, names...)...).Output()
	c.check(err)
	for i, value := range strings.Split(string(values), "\n")[:len(names)] {
		c.Env = append(c.Env, names[i]+"="+value)
	}
	c.Env = append(c.Env, pathWith(c.goTool), "CGO_ENABLED=0")
	return c
}

// release runs goreleaser, and returns the folder with its files.
func (c clone) release() string {
	var config map[string]any
	c.check(yaml.Unmarshal([]byte(c.Read(".goreleaser.yaml")), &config))
	if !*allPlatforms {
		build := config["builds"].([]any)[0].(map[string]any)
		build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
	}
	text, err := yaml.Marshal(config)
	c.check(err)
	c.Write("../goreleaser.yaml", string(text))
	goreleaser := rig.Tool(c.t, "goreleaser")
	c.Exec(goreleaser, "check")
	c.build(goreleaser, "release", "--config", "../goreleaser.yaml")
	return c.Path("dist")
}

// goInstall returns the path of the installed binary.
func (c clone) goInstall(flag string) string {
	dir := c.t.TempDir()
	c.build("env", "GOBIN="+dir, c.goTool, "install", flag, "./cmd/playbook")
	return filepath.Join(dir, "playbook")
}

// build is Exec without its time limit, which a cold build cache would pass.
func (c clone) build(program string, args ...string) {
	c.t.Helper()
	command := exec.CommandContext(c.t.Context(), program, args...)
	command.Dir, command.Env = c.Project, c.Command(program).Env
	if output, err := command.CombinedOutput(); err != nil {
		c.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
}

func (c clone) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
