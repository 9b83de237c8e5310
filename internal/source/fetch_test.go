package source

import (
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"playbook/internal/fsutil"
	"playbook/internal/git"
)

func TestRefs(t *testing.T) {
	everyTransport(t, func(r *rig, spec Spec) {
		r.refuses(spec, "has no branches")
		first := r.commit("AGENTS.md", "one")
		r.git("tag", "-am", "release", "v1")
		r.git("checkout", "-qb", "team/next")
		next := r.commit("AGENTS.md", "next")
		r.git("checkout", "-q", "main")
		tip := r.commit("AGENTS.md", "two")
		for ref, want := range map[string]string{"": tip, "HEAD": tip, "team/next": next, "refs/heads/main": tip, "v1": first, first: first, first[:7]: first} {
			r.opens(spec, ref, want)
		}
		if got := r.read(r.opens(spec, "v1", first).Dir, "AGENTS.md"); got != "one" {
			r.Errorf("v1 holds %q", got)
		}
		for _, spec.Ref = range []string{"missing", "../../config", "--all", "team"} {
			r.refuses(spec, "has no branch, tag or commit")
		}
		spec.Ref = strings.Repeat("1", 40)
		r.refuses(spec, "has no commit")
	})
}

func TestFollowsRewrittenUpstream(t *testing.T) {
	everyTransport(t, func(r *rig, spec Spec) {
		old := r.commit("AGENTS.md", "one", "hooks/a.sh", "#!a")
		r.git("tag", "v1")
		r.git("branch", "team/a")
		r.opens(spec, "", old)

		r.git("checkout", "-q", "--orphan", "trunk")
		rewritten := r.commit("AGENTS.md", "rewritten")
		r.git("branch", "-D", "main", "team/a")
		r.git("branch", "team")
		r.git("tag", "-f", "v1")
		r.git("reflog", "expire", "--expire=now", "--all")
		r.git("gc", "-q", "--prune=now")
		for _, ref := range []string{"", "v1", "team"} {
			r.opens(spec, ref, rewritten)
		}
		if changes, err := r.Review(spec, old, rewritten); err != nil || len(changes) > 0 {
			r.Errorf("only Markdown changed, but got %v, %v", changes, err)
		}
		r.opens(spec, "", r.commit("AGENTS.md", "more"))
		spec.Ref = "main"
		r.refuses(spec, "has no branch")
	})
}

func TestRemoteWhoseHeadWasNeverPushed(t *testing.T) {
	everyTransport(t, func(r *rig, spec Spec) {
		r.opens(spec, "", r.commit("AGENTS.md", "one"))
		tip := r.commit("AGENTS.md", "two")
		r.git("symbolic-ref", "HEAD", "refs/heads/master")
		r.opens(spec, "", tip)
		r.git("branch", "other", "main")
		r.refuses(spec, "no default branch")
		r.opens(spec, "other", tip)
	})
}

func TestOffline(t *testing.T) {
	everyTransport(t, func(r *rig, spec Spec) {
		first, tip := r.commit("AGENTS.md", "one"), r.commit("AGENTS.md", "two")
		if _, err := r.OpenCached(spec); err == nil || fsutil.Exists(r.Dir) {
			r.Fatalf("nothing is cached, but got %v", err)
		}
		if _, err := r.OpenCommit(spec, first, true); err == nil || fsutil.Exists(r.Dir) {
			r.Fatalf("nothing is cached, but got %v", err)
		}
		_, err := r.OpenCommit(spec, first, false)
		r.must(err)
		r.must(os.RemoveAll(r.upstream))
		r.refuses(spec, "playbook sync --offline")
		if tree, err := r.OpenCached(spec); err != nil || tree.Commit != tip {
			r.Errorf("got %v, %v", tree, err)
		}
		if tree, err := r.OpenCommit(spec, first, false); err != nil || tree.Fresh {
			r.Errorf("got %v, %v", tree, err)
		}
		if _, err := r.OpenCommit(spec, "../git", true); err == nil {
			r.Error("a path passed for a commit")
		}
	})
}

func TestRecoversFromKilledFetch(t *testing.T) {
	everyTransport(t, func(r *rig, spec Spec) {
		r.opens(spec, "", r.commit("AGENTS.md", "one"))
		for name, content := range map[string]string{
			"refs/heads/main.lock": "x", "packed-refs.lock": "x", "refs/heads/main": "",
			"objects/pack/tmp_pack_a": "x", "objects/pack/pack-" + strings.Repeat("1", 40) + ".pack": "x",
		} {
			r.must(os.WriteFile(filepath.Join(r.cacheDir(spec), name), []byte(content), 0o600))
		}
		_, err := r.OpenCached(Spec{Kind: Git, Location: spec.Location, Ref: "HEAD"})
		r.must(err)
		tip := r.commit("AGENTS.md", "two")
		r.must(os.MkdirAll(filepath.Join(r.snapshots(), tempPrefix+tip, "AGENTS.md"), 0o755))
		if got := r.read(r.opens(spec, "", tip).Dir, "AGENTS.md"); got != "two" {
			r.Errorf("got %q", got)
		}
	})
}

func TestRecoversFromLostObjects(t *testing.T) {
	everyTransport(t, func(r *rig, spec Spec) {
		r.opens(spec, "", r.commit("AGENTS.md", "one", "kept.md", "kept"))
		r.must(os.RemoveAll(filepath.Join(r.cacheDir(spec), "objects", "pack")))
		r.opens(spec, "", r.commit("AGENTS.md", "two"))
	})
}

func TestGitHubShortFormRunsOneGit(t *testing.T) {
	r := newRig(t)
	tip := r.commit("AGENTS.md", "one")
	r.git("config", "--global", "url.file://"+r.upstream+".insteadOf", "https://github.com/acme/rules.git")
	r.git("config", "--global", "protocol.https.allow", "never")
	t.Setenv("GIT_OBJECT_DIRECTORY", "set")
	r.env["GIT_OBJECT_DIRECTORY"] = r.TempDir()
	spec := r.parse("github:acme/rules")
	r.opens(spec, "", tip)
	log := r.logGit()
	if tree := r.opens(spec, "", tip); tree.Fresh || strings.Count(r.read(log), "\n") != 1 {
		t.Errorf("got %v after:\n%s", tree, r.read(log))
	}
}

func TestCommitOnNoBranch(t *testing.T) {
	r := newRig(t)
	r.commit("AGENTS.md", "one")
	proposed := r.commit("AGENTS.md", "two")
	r.git("update-ref", "refs/pull/1/head", proposed)
	r.git("reset", "-q", "--hard", "HEAD~")
	r.opens(r.parse(r.serve("", "")), proposed, proposed)
}

func TestRepackKeepsUnreachableCommits(t *testing.T) {
	r := newRig(t)
	spec, first := r.parse("file://"+r.upstream), r.commit("AGENTS.md", "one")
	r.opens(spec, "", first)
	for i := range maxPacks + 1 {
		r.git("commit", "-q", "--amend", "-m", strconv.Itoa(i))
		r.must(r.fetch(spec, ""))
	}
	if packs, err := sweepCache(r.cacheDir(spec)); err != nil || packs != 2 || !r.holds(spec, first) {
		t.Errorf("%d packs, %v; holds the first commit: %t", packs, err, r.holds(spec, first))
	}
}

func TestCredentialHelper(t *testing.T) {
	r := newRig(t)
	tip, address := r.commit("AGENTS.md", "one"), r.serve("me", secret)
	if said := r.refuses(r.parse(address), "playbook sync --offline"); !strings.Contains(said, "credential helper") {
		t.Errorf("got %s", said)
	}
	r.git("config", "--global", "credential.helper", "!f() { echo password="+secret+"; }; f")
	r.opens(r.parse(strings.Replace(address, "//", "//me@", 1)), "", tip)
	r.git("config", "--global", "credential.username", "me")
	r.opens(r.parse(address), "", tip)
}

func TestCredentialInURLIsStoredNowhere(t *testing.T) {
	for _, login := range []*url.Userinfo{url.UserPassword("me", secret+`/$(x) "\n`), url.User(secret)} {
		for _, withGit := range []bool{true, false} {
			r := newRig(t)
			password, _ := login.Password()
			tip, address := r.commit("AGENTS.md", "one"), r.serve(login.Username(), password)
			r.git("config", "--global", "credential.helper", "store")
			if r.logGit(); !withGit {
				r.env["PATH"] = ""
			}
			r.opens(r.parse(strings.Replace(address, "//", "//"+login.String()+"@", 1)), "", tip)
			if said := r.refuses(r.parse(strings.Replace(address, "//", "//"+login.String()+"x@", 1)), "access denied"); strings.Contains(said, secret) {
				t.Errorf("printed: %s", said)
			}
			r.walk(r.home, func(path string, info fs.FileInfo) {
				if !info.IsDir() && strings.Contains(r.read(path), secret) {
					t.Errorf("stored in %s", path)
				}
			})
		}
	}
}

func TestStalledRemote(t *testing.T) {
	r := newRig(t)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }))
	defer server.Close()
	client, _ := git.FindClient(r.Getenv)
	job := fetchJob{spec: r.parse(server.URL + "/rules"), dir: filepath.Join(r.Dir, "cache"), patience: 200 * time.Millisecond}
	r.must(createCache(job.dir))
	for _, err := range []error{gitFetch{job, client}.tryLogins(), job.fetchInProcess()} {
		if err == nil || !strings.Contains(err.Error(), "no answer") {
			t.Errorf("got %v", err)
		}
	}
}

func TestSlowFetchShowsProgress(t *testing.T) {
	r := newRig(t)
	tip := r.commit("AGENTS.md", "one")
	backend, err := url.Parse(strings.TrimSuffix(r.serve("", ""), "/rules"))
	r.must(err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet {
			time.Sleep(2 * slowFetch)
		}
		httputil.NewSingleHostReverseProxy(backend).ServeHTTP(w, request)
	}))
	defer server.Close()
	var terminal bytes.Buffer
	r.Progress = &terminal
	r.opens(r.parse(server.URL+"/rules"), "", tip)
	if !strings.HasPrefix(terminal.String(), "Fetching "+server.URL) {
		t.Errorf("got %q", terminal.String())
	}
}

func TestSSHPromptsOnlyAtATerminal(t *testing.T) {
	r := newRig(t)
	tip := r.commit("AGENTS.md", "one")
	// This stands in for ssh with a locked key.
	ssh := filepath.Join(r.home, "ssh")
	r.must(os.WriteFile(ssh, []byte(`#!/bin/sh
[ "$SSH_ASKPASS_REQUIRE" = never ] && { echo 'Permission denied (publickey).' >&2; exit 255; }
exec git upload-pack "$HOME/rules"
`), 0o755))
	r.git("config", "--global", "core.sshCommand", ssh)
	spec := r.parse("git@host.invalid:rules")
	r.refuses(spec, "SSH key")
	r.Progress = &bytes.Buffer{}
	r.opens(spec, "", tip)
	r.env["PATH"] = ""
	r.refuses(spec, "SSH needs git")
}
