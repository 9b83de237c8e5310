package source

import (
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

func TestObjectsAsOtherToolsWriteThem(t *testing.T) {
	r := newRig(t)
	repo := openRepo(r.upstream + "/.git")
	defer repo.Close()
	store := func(kind, content string) plumbing.Hash {
		return plumbing.NewHash(r.gitInput(content, "hash-object", "-w", "--literally", "--stdin", "-t", kind))
	}
	hash := strings.Repeat("\x00 ", 10)
	for mode, want := range map[string]filemode.FileMode{
		"100664": filemode.Regular, "100775": filemode.Executable, "040000": filemode.Dir, "120777": filemode.Symlink, "160000": filemode.Submodule,
	} {
		got, err := repo.children(store("tree", "100644 first\x00"+hash+mode+" two words\x00"+hash))
		if err != nil || len(got) != 2 || got[1].path != "two words" || got[1].mode != want || string(got[1].hash[:]) != hash {
			t.Errorf("mode %s: got %v, %v", mode, got, err)
		}
	}
	for _, tree := range []string{"100644", "100644 a", "100644 a\x00short", "file a\x00" + hash} {
		if _, err := repo.children(store("tree", tree)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("tree %q: got %v", tree, err)
		}
	}
	for _, tag := range []string{"object\n", "object 1234\n"} {
		if _, err := repo.peel(store("tag", tag)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("tag %q: got %v", tag, err)
		}
	}
}
