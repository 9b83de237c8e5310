package source

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"playbook/internal/fault"
	"playbook/internal/machine"
)

// A rig is a scratch home, an upstream repo and a store.
type rig struct {
	testing.TB
	Store
	home, upstream, program string
	env                     map[string]string
}

func newRig(t testing.TB) *rig {
	program, err := exec.LookPath("git")
	if err != nil {
		t.Skip("git is needed to build the upstream repos")
	}
	r := &rig{TB: t, home: t.TempDir(), program: program}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r.env = map[string]string{"HOME": r.home, "PATH": os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM": "1"}
	r.upstream = filepath.Join(r.home, "rules")
	r.Store = Store{
		Dir:       filepath.Join(r.home, "store"),
		RootNames: []string{"AGENTS.md", "skills", "hooks"},
		Getenv:    func(name string) string { return r.env[name] },
		Starter:   fstest.MapFS{"AGENTS.md": {Data: []byte("starter")}, "hooks/run.sh": {Data: []byte("true")}},
	}
	t.Cleanup(func() { r.must(r.Remove()) })
	r.must(os.Mkdir(r.upstream, 0o755))
	r.git("init", "-qb", "main")
	return r
}

// everyTransport runs a test on file and HTTP URLs, with and without git on the PATH.
func everyTransport(t *testing.T, test func(r *rig, spec Spec)) {
	for _, name := range []string{"file", "http", "file-without-git", "http-without-git"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			url := "file://" + r.upstream
			if strings.HasPrefix(name, "http") {
				url = r.serve("", "")
			}
			if strings.HasSuffix(name, "without-git") {
				r.env["PATH"] = ""
			}
			test(r, r.parse(url))
		})
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) git(args ...string) string { return r.gitInput("", args...) }

func (r *rig) gitCommand(args ...string) *exec.Cmd {
	cmd := exec.Command(r.program, append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir, cmd.Env = r.upstream, []string{"HOME=" + r.home, "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func (r *rig) gitInput(input string, args ...string) string {
	r.Helper()
	cmd := r.gitCommand(args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("git %s: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// commit takes pairs of path and content. "-> x" makes a symlink, "#!" an executable, and "" removes the file.
func (r *rig) commit(pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		path, content := filepath.Join(r.upstream, pairs[i]), pairs[i+1]
		r.must(os.MkdirAll(filepath.Dir(path), 0o755))
		r.must(os.RemoveAll(path))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			r.must(os.Symlink(target, path))
		} else if strings.HasPrefix(content, "#!") {
			r.must(os.WriteFile(path, []byte(content), 0o755))
		} else if content != "" {
			r.must(os.WriteFile(path, []byte(content), 0o644))
		}
	}
	r.git("add", "-A")
	r.git("commit", "-qm", "change", "--allow-empty")
	return r.git("rev-parse", "HEAD")
}

// serve offers the upstream on loopback, behind a login if a user is given.
func (r *rig) serve(user, password string) string {
	backend := &cgi.Handler{Path: r.program, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + r.home, "GIT_HTTP_EXPORT_ALL=1", "HOME=" + r.home, "GIT_CONFIG_NOSYSTEM=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if u, p, _ := request.BasicAuth(); u != user || p != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="rules"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	r.Cleanup(server.Close)
	return server.URL + "/rules"
}

// logGit puts a git on the PATH that writes each command line to the returned file.
func (r *rig) logGit() string {
	dir := r.TempDir()
	log := filepath.Join(r.home, "git.log")
	r.must(os.WriteFile(filepath.Join(dir, "git"), []byte("#!/bin/sh\nprintf '%s\\n' \"$*\" >>'"+log+"'\nexec '"+r.program+"' \"$@\"\n"), 0o755))
	r.env["PATH"] = dir + ":" + r.env["PATH"]
	return log
}

func (r *rig) parse(from string) Spec {
	r.Helper()
	spec, err := Parse(from, machine.Machine{Home: r.home})
	r.must(err)
	return spec
}

func (r *rig) opens(spec Spec, ref, want string) Tree {
	r.Helper()
	spec.Ref = ref
	tree, err := r.Open(spec)
	if err != nil || want != "" && tree.Commit != want {
		r.Fatalf("ref %q: got %q, %v; want %s", ref, tree.Commit, err, want)
	}
	return tree
}

func (r *rig) refuses(spec Spec, want string) string {
	r.Helper()
	_, err := r.Open(spec)
	if err == nil {
		r.Fatalf("no error; want %q", want)
	}
	said := err.Error() + "\n" + fault.From(err).Hint
	if !strings.Contains(said, want) {
		r.Fatalf("got %q; want %q", said, want)
	}
	return said
}

func (r *rig) read(path ...string) string {
	r.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	r.must(err)
	return string(content)
}

func (r *rig) walk(dir string, visit func(path string, info fs.FileInfo)) {
	r.must(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(path, info)
		}
		return err
	}))
}
