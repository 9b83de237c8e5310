//go:build packaging && linux

// Package packaging builds a release from the working tree, and uses it as people would get it.
package packaging

import (
	"debug/buildinfo"
	"debug/elf"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"playbook/golden/rig"
)

var allPlatforms = flag.Bool("all-platforms", false, "build every archive, not only this machine's")

func TestRelease(t *testing.T) {
	c := newClone(t)
	dist := c.release()
	archive, root := filepath.Join(c.Root, "archive"), filepath.Join(c.Root, "root")
	c.Exec("mkdir", archive)
	c.Exec("tar", "-xzf", filepath.Join(dist, "playbook_"+version+"_linux_"+runtime.GOARCH+".tar.gz"), "-C", archive)
	c.Exec(rig.Tool(t, "dpkg-deb"), "--extract", filepath.Join(dist, "playbook_"+version+"_"+runtime.GOARCH+".deb"), root)
	installed := c.goInstall("-buildvcs=true")

	c.expectVersion("devel", "", c.goInstall("-buildvcs=false"))
	c.expectVersion("devel", "", c.goTool, "run", "./cmd/playbook")
	if *allPlatforms {
		c.expectEveryArchive(dist)
	}
	// Nothing that was installed may lean on the checkout.
	c.Exec("rm", "-rf", c.Project)
	c.NewProject()

	packaged := filepath.Join(root, "usr/bin/playbook")
	for name, binary := range map[string]string{"archive": filepath.Join(archive, "playbook"), "deb": packaged, "clone": installed} {
		c.expectVersion(version, c.commit, binary)
		t.Run(name, func(t *testing.T) { runMainJob(t, binary) })
	}
	t.Run("binary", func(t *testing.T) { expectStaticAndLean(t, packaged) })
	t.Run("completions", func(t *testing.T) { expectCompletions(t, root) })
	t.Run("man", func(t *testing.T) { expectManPages(t, root, archive) })
}

func (c clone) expectVersion(version, commit, program string, args ...string) {
	c.t.Helper()
	var got, want struct {
		Version, Commit string
		Modified        bool
	}
	want.Version, want.Commit = version, commit
	output := c.Exec(program, append(args, "version", "--json")...)
	if err := json.Unmarshal([]byte(output), &got); err != nil || got != want {
		c.t.Errorf("%s %q: want %+v, got %s", program, args, want, output)
	}
}

func (c clone) expectEveryArchive(dist string) {
	for system, unpack := range map[string]struct{ suffix, binary, command string }{
		"linux":   {".tar.gz", "playbook", `tar -xzf "$0" -C "$1"`},
		"darwin":  {".tar.gz", "playbook", `tar -xzf "$0" -C "$1"`},
		"windows": {".zip", "playbook.exe", `unzip -q "$0" -d "$1"`},
	} {
		for _, architecture := range []string{"amd64", "arm64"} {
			name, dir := "playbook_"+version+"_"+system+"_"+architecture+unpack.suffix, c.t.TempDir()
			c.Exec("sh", "-c", unpack.command, filepath.Join(dist, name), dir)
			built := c.Exec(c.goTool, "version", "-m", filepath.Join(dir, unpack.binary))
			for _, setting := range []string{"GOOS=" + system, "GOARCH=" + architecture, "CGO_ENABLED=0"} {
				if !strings.Contains(built, setting) {
					c.t.Errorf("%s was not built with %s", name, setting)
				}
			}
		}
	}
}

func pathWith(binary string) string { return "PATH=" + filepath.Dir(binary) + ":/usr/bin:/bin" }

func runMainJob(t *testing.T, binary string) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Vars = slices.Concat(env.Vars, rig.Environ(filepath.Join(env.WorkDir, "home")), []string{pathWith(binary)})
		return nil
	}})
}

func expectStaticAndLean(t *testing.T, binary string) {
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if file.Section(".interp") != nil {
		t.Error("the binary needs a dynamic loader")
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(info.String(), "md2man") {
		t.Error("the binary links the man page generator")
	}
}

func expectCompletions(t *testing.T, root string) {
	s := rig.NewSandbox(t)
	s.Env = []string{pathWith(filepath.Join(root, "usr/bin/playbook")), "XDG_DATA_DIRS=" + root + "/usr/share"}
	expect := func(line string, want ...string) {
		t.Helper()
		bash := s.Exec("bash", "-c", `. /usr/share/bash-completion/bash_completion; _completion_loader playbook
			COMP_LINE=$0 COMP_POINT=${#0} COMP_WORDS=($0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			compopt() { :; }; __start_playbook; printf '%s\n' "${COMPREPLY[@]}"`, line)
		if got := strings.Fields(bash); !slices.Equal(got, want) {
			t.Errorf("bash completes %q with %q, want %q", line, got, want)
		}
	}
	expect("playbook unin", "uninstall")
	expect("playbook install p", "personal")
	expect("playbook install work --harness cl", "claude")

	s.Write("AGENTS.md", "Rules.\n")
	s.Write("profiles/platform.md", "Platform rules.\n")
	s.Write("profiles/payments.toml", "")
	expect("playbook install --from . p", "payments", "platform")
	s.Exec("sh", "-c", "playbook install platform --from .")
	expect("playbook diff pa", "payments")

	for _, script := range []string{"zsh/vendor-completions/_playbook", "fish/vendor_completions.d/playbook.fish"} {
		if !strings.Contains(s.Read(filepath.Join(root, "usr/share", script)), "__complete") {
			t.Errorf("%s does not ask playbook for completions", script)
		}
	}
}

// Every command has a page, which holds each word of its help text.
func expectManPages(t *testing.T, root, archive string) {
	s := rig.NewSandbox(t)
	s.Env = []string{"MANPATH=" + root + "/usr/share/man", "MANWIDTH=300"}
	binary, man := filepath.Join(root, "usr/bin/playbook"), rig.Tool(t, "man")
	subcommand := regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z]`)
	var visit func(path ...string)
	visit = func(path ...string) {
		name := strings.Join(append([]string{"playbook"}, path...), "-")
		if _, err := os.Stat(filepath.Join(archive, "man", name+".1")); err != nil {
			t.Error(err)
		}
		page := strings.Fields(s.Exec(man, name))
		about, usage, _ := strings.Cut(s.Exec(binary, append(path, "--help")...), "\nUsage:\n")
		for word := range strings.FieldsSeq(about) {
			if !slices.Contains(page, word) {
				t.Errorf("man %s lacks %q", name, word)
			}
		}
		for _, match := range subcommand.FindAllStringSubmatch(usage, -1) {
			if !slices.Contains([]string{"playbook", "help", "completion"}, match[1]) {
				visit(append(slices.Clone(path), match[1])...)
			}
		}
	}
	visit()
	s.Exec(man, "playbook-guard-explain")
}
