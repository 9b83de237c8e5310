package source

import (
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"playbook/internal/fsutil"
)

func TestDirectory(t *testing.T) {
	r := newRig(t)
	if tree := r.opens(r.parse(r.upstream), "", ""); tree != (Tree{Dir: r.upstream}) || fsutil.Exists(r.Dir) {
		t.Errorf("got %v", tree)
	}
	r.refuses(r.parse("~/missing"), "no such folder")
	r.refuses(r.parse("~/rules/.git/HEAD"), "not a folder")
	r.refuses(Spec{Kind: Directory, Location: r.upstream, Ref: "main"}, "Leave out --ref")
	r.refuses(Spec{Kind: Starter, Ref: "main"}, "Leave out --ref")
}

func TestStarter(t *testing.T) {
	r, spec := newRig(t), Spec{Kind: Starter}
	first := r.opens(spec, "", "")
	again := r.opens(spec, "", first.Commit)
	r.must(r.Discard(again))
	if info, err := os.Stat(filepath.Join(first.Dir, "hooks/run.sh")); err != nil || info.Mode()&0o100 == 0 || !first.Fresh || again.Fresh {
		t.Fatalf("got %v then %v; the hook is %v, %v", first, again, info, err)
	}
	r.Starter = fstest.MapFS{"AGENTS.md": {Data: []byte("newer")}}
	if old, err := r.OpenCommit(spec, first.Commit, true); err != nil || r.read(old.Dir, "AGENTS.md") != "starter" {
		t.Errorf("got %v, %v", old, err)
	}
	newer := r.opens(spec, "", "")
	r.must(r.Discard(first))
	if _, err := r.OpenCommit(spec, first.Commit, true); err == nil || r.read(newer.Dir, "AGENTS.md") != "newer" {
		t.Error("the earlier starter outlived Discard")
	}
}

func TestSnapshotIsReadOnlyAndWhole(t *testing.T) {
	r := newRig(t)
	large := strings.Repeat("large ", 400_000)
	first := r.commit("hooks/a.sh", "#!a", "skills/a/SKILL.md", "a", "skills/b", "-> ../skills/a", "dangling", "-> nothing", "large", large)
	r.commit("large", large+"more")
	tree := r.opens(r.parse("file://"+r.upstream), first, first)
	r.walk(tree.Dir, func(path string, info fs.FileInfo) {
		executable := info.IsDir() || strings.HasSuffix(path, ".sh")
		if mode := info.Mode(); mode&fs.ModeSymlink == 0 && (mode&0o222 != 0 || executable != (mode&0o100 != 0)) {
			t.Errorf("%s is %s", path, mode)
		}
	})
	if info, _ := os.Stat(r.Dir); info.Mode().Perm() != 0o700 {
		t.Errorf("the store is %s", info.Mode())
	}
	if r.read(tree.Dir, "skills/b/SKILL.md") != "a" || r.read(tree.Dir, "large") != large || !pristine(tree.Dir) {
		t.Error("the snapshot differs from the commit")
	}
}

func TestEscapingSymlinks(t *testing.T) {
	for _, files := range [][]string{
		{"a", "-> /outside"},
		{"skills/a", "-> ../../outside"},
		{"a", "-> missing/../../outside"},
		{"deep/er/top", "-> ../..", "a", "-> deep/er/top/../outside"},
		{"a", "-> b", "b", "-> a"},
	} {
		r := newRig(t)
		r.commit(files...)
		r.refuses(r.parse("file://"+r.upstream), "the symlink")
		if left, _ := os.ReadDir(r.snapshots()); len(left) > 0 {
			t.Errorf("%q left %v", files, left)
		}
	}
}

// rawTree writes a tree that git itself would not, from "MODE NAME" and id pairs.
func (r *rig) rawTree(pairs ...string) string {
	var raw []byte
	for i := 0; i < len(pairs); i += 2 {
		raw, _ = hex.AppendDecode(append(raw, pairs[i]+"\x00"...), []byte(pairs[i+1]))
	}
	return r.gitInput(string(raw), "hash-object", "-w", "-t", "tree", "--literally", "--stdin")
}

func TestHostileTrees(t *testing.T) {
	r := newRig(t)
	spec, commit := r.parse("file://"+r.upstream), r.commit("a", "a")
	blob := r.git("rev-parse", "HEAD:a")
	publish := func(tree string) { r.git("update-ref", "HEAD", r.git("commit-tree", "-m", "raw", tree)) }
	for _, name := range []string{".git", ".GIT", ".git. ", "GIT~1", ".g\u200cit", ".git::x", "..", ".", "a/b", `a\b`, "a\x1b[2J"} {
		publish(r.rawTree("100644 "+name, blob))
		r.refuses(spec, "not a safe file name")
	}
	publish(r.rawTree("120000 a", blob, "40000 a", r.rawTree("100644 b", blob)))
	r.refuses(spec, "twice")

	bomb := r.rawTree("100644 a", blob)
	for range 20 {
		bomb = r.rawTree("40000 a", bomb, "40000 b", bomb)
	}
	publish(bomb)
	r.refuses(spec, "more than 100000")

	publish(r.rawTree("40000 skills", r.rawTree("160000 shared", commit)))
	r.refuses(spec, "submodule")
	publish(r.rawTree("120000 skills", r.gitInput("vendor/skills", "hash-object", "-w", "--stdin"), "160000 vendor", commit))
	r.refuses(spec, "submodule")
	publish(r.rawTree("160000 vendor", commit))
	r.opens(spec, "", "")
}

func TestPruneRescuesEdits(t *testing.T) {
	for name, edit := range map[string]func(dir string) error{
		"":        nil,
		"changed": func(dir string) error { return os.WriteFile(dir+"/skills/a.md", []byte("A"), 0o644) },
		"added":   func(dir string) error { return os.WriteFile(dir+"/skills/b.md", nil, 0o644) },
		"removed": func(dir string) error { return os.Remove(dir + "/link") },
		"mode":    func(dir string) error { return os.Chmod(dir+"/skills/a.md", 0o755) },
	} {
		r := newRig(t)
		spec, kept := r.parse("file://"+r.upstream), filepath.Join(r.home, "kept")
		old := r.opens(spec, "", r.commit("skills/a.md", "a", "link", "-> skills", "run", "#!a"))
		if edit != nil {
			r.must(makeWritable(old.Dir))
			r.must(edit(old.Dir))
		}
		current := r.opens(spec, "", r.commit("skills/a.md", "b"))
		r.must(os.Mkdir(tempName(old.Dir), 0o555))
		rescued, err := r.Prune(current.Dir, kept)
		r.must(err)
		if left, _ := os.ReadDir(r.snapshots()); len(left) != 3 || !pristine(current.Dir) {
			t.Errorf("%q left %v", name, left)
		}
		if want := edit != nil; fsutil.Exists(kept) != want || (len(rescued) == 1) != want {
			t.Fatalf("%q: rescued %q", name, rescued)
		}
		if name == "changed" && r.read(rescued[0], "skills/a.md") != "A" {
			t.Error("the edit was lost")
		}
		if rescued, err := r.Prune("", kept); err != nil || rescued != nil || fsutil.Exists(current.Dir) {
			t.Errorf("pruning all gave %q, %v", rescued, err)
		}
		if r.must(r.Remove()); fsutil.Exists(r.Dir) {
			t.Error("the store outlived Remove")
		}
	}
}

// BenchmarkExport exports a repo with two commits for each skill.
func BenchmarkExport(b *testing.B) {
	for _, skills := range []int{500, 5000} {
		b.Run(fmt.Sprint(skills), func(b *testing.B) {
			r := newRig(b)
			input, stream := io.Pipe()
			go func() {
				for i := range 2 * skills {
					fmt.Fprintf(stream, "commit refs/heads/main\ncommitter t <t@example.invalid> %d +0000\ndata 0\n", i)
					fmt.Fprintf(stream, "M 644 inline skills/s%d/SKILL.md\ndata <<.\n%s\n.\n", i%skills, strings.Repeat(fmt.Sprint(i, " "), 400))
				}
				stream.Close()
			}()
			importer := r.gitCommand("fast-import", "--quiet")
			importer.Stdin = input
			r.must(importer.Run())
			spec := r.parse("file://" + r.upstream)
			r.must(r.fetch(spec, ""))
			for b.Loop() {
				tree, err := r.OpenCached(spec)
				b.StopTimer()
				r.must(err)
				r.must(r.Discard(tree))
				b.StartTimer()
			}
		})
	}
}

// BenchmarkUnchangedStarter is this package's share of a sync with nothing to do, for 100 files of 4 KB.
func BenchmarkUnchangedStarter(b *testing.B) {
	r, starter := newRig(b), fstest.MapFS{}
	for i := range 100 {
		starter[fmt.Sprintf("skills/%d/%d.md", i%20, i)] = &fstest.MapFile{Data: make([]byte, 4<<10)}
	}
	r.Starter = starter
	r.opens(Spec{Kind: Starter}, "", "")
	for b.Loop() {
		_, err := r.Prune(r.opens(Spec{Kind: Starter}, "", "").Dir, "")
		r.must(err)
	}
}
