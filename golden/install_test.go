package golden

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	for name, command := range map[string]func(*testscript.TestScript, []string){
		"snapshot": func(ts *testscript.TestScript, _ []string) {
			ts.Check(os.WriteFile(ts.MkAbs("snapshot.txt"), []byte(listHome(ts, true)), 0o644))
		},
		"untouched":  func(ts *testscript.TestScript, _ []string) { compareHome(ts, true) },
		"restored":   func(ts *testscript.TestScript, _ []string) { compareHome(ts, false) },
		"round-trip": roundTrip,
		"put":        put,
		"replace":    replaceText,
		"commit":     commitAll,
		"serve-git":  serveGit,
		"refused":    refused,
		"team-repo":  teamRepo,
	} {
		scriptCommands[name] = func(ts *testscript.TestScript, _ bool, args []string) { command(ts, args) }
	}
}

// listHome describes every path under $HOME, a line each, with each file's time last.
func listHome(ts *testscript.TestScript, times bool) string {
	var listing strings.Builder
	home := ts.Getenv("HOME")
	ts.Check(filepath.Walk(home, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == filepath.Join(home, ".local/share/playbook/sources/git") {
			return orSkip(err)
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() && info.Size() < 1<<20 {
			content = ts.ReadFile(path)
		}
		fmt.Fprintf(&listing, "%s %s %q", strings.TrimPrefix(path, home), info.Mode(), content)
		if times && !info.IsDir() {
			fmt.Fprint(&listing, "\t", info.ModTime().UnixNano())
		}
		listing.WriteByte('\n')
		return nil
	}))
	return listing.String()
}

// orSkip leaves out the git cache, as the laws do.
func orSkip(err error) error {
	if err == nil {
		return filepath.SkipDir
	}
	return err
}

// compareHome holds $HOME against the last snapshot.
func compareHome(ts *testscript.TestScript, times bool) {
	var want strings.Builder
	for line := range strings.Lines(ts.ReadFile("snapshot.txt")) {
		if before, _, timed := strings.Cut(line, "\t"); timed && !times {
			line = before + "\n"
		}
		want.WriteString(line)
	}
	sameListing(ts, want.String(), listHome(ts, times))
}

func sameListing(ts *testscript.TestScript, want, got string) {
	if got == want {
		return
	}
	for mark, pair := range map[string][2]string{"was": {want, got}, "is": {got, want}} {
		for line := range strings.Lines(pair[0]) {
			if !strings.Contains("\n"+pair[1], "\n"+line) {
				ts.Logf("%s: %s", mark, line)
			}
		}
	}
	ts.Fatalf("the home folder changed")
}

// roundTrip previews, installs with the given arguments, syncs and uninstalls, and checks the laws on the way.
func roundTrip(ts *testscript.TestScript, args []string) {
	before, timed := listHome(ts, false), listHome(ts, true)
	ts.Check(ts.Exec("playbook", append([]string{"diff"}, args...)...))
	sameListing(ts, timed, listHome(ts, true))
	ts.Check(ts.Exec("playbook", append([]string{"install"}, args...)...))
	installed := listHome(ts, true)
	ts.Check(ts.Exec("playbook", "diff", "--exit-code"))
	ts.Check(ts.Exec("playbook", "sync"))
	if out := ts.ReadFile("stdout") + ts.ReadFile("stderr"); strings.Count(out, "\n") != 1 {
		ts.Fatalf("a sync with nothing to do printed %q", out)
	}
	sameListing(ts, installed, listHome(ts, true))
	ts.Check(ts.Exec("playbook", "uninstall", "--purge"))
	sameListing(ts, before, listHome(ts, false))
}

// refused runs playbook, which must exit with 2, give a hint and leave the home folder as it is.
func refused(ts *testscript.TestScript, args []string) {
	before := listHome(ts, true)
	err := ts.Exec("playbook", args...)
	if fmt.Sprint(err) != "exit status 2" || !strings.Contains(ts.ReadFile("stderr"), "\nhint: ") {
		ts.Fatalf("got %v, not a refusal with a hint", err)
	}
	sameListing(ts, before, listHome(ts, true))
}

func unescape(ts *testscript.TestScript, text string) string {
	plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	ts.Check(err)
	return plain
}

// put FILE TEXT writes text with Go's escapes, and makes the file's folder.
func put(ts *testscript.TestScript, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(unescape(ts, args[1])), 0o644))
}

// replaceText FILE OLD NEW replaces every match, of which there must be one.
func replaceText(ts *testscript.TestScript, args []string) {
	text, old := ts.ReadFile(args[0]), unescape(ts, args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s has no %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(ts, args[2]))), 0o644))
}

// commitAll DIR commits everything in a folder, which becomes a git repo if it is not one.
func commitAll(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("sh", "-c", `cd "$0" && { [ -d .git ] || git init -qb main; } && git add -A && git commit -qm change`, args[0]))
}

// serveGit [USER PASSWORD] offers the repos in $WORK at $URL, on loopback. It fails while $WORK/server-down exists.
func serveGit(ts *testscript.TestScript, args []string) {
	git, err := exec.LookPath("git")
	ts.Check(err)
	work := ts.Getenv("WORK")
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + work, "GIT_HTTP_EXPORT_ALL=1", "HOME=" + work, "GIT_CONFIG_NOSYSTEM=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		user, password, _ := request.BasicAuth()
		if _, err := os.Stat(filepath.Join(work, "server-down")); err == nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else if len(args) == 2 && (user != args[0] || password != args[1]) {
			w.Header().Set("WWW-Authenticate", `Basic realm="rules"`)
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			backend.ServeHTTP(w, request)
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
	ts.Setenv("HOST", server.Listener.Addr().String())
}

// teamRepo copies the sample rules repo to $WORK/rules.
func teamRepo(ts *testscript.TestScript, _ []string) {
	ts.Check(os.CopyFS(ts.MkAbs("rules"), os.DirFS("testdata/team-repo")))
}
