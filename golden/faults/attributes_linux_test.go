package faults

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

// aclForReader is an ACL as the kernel stores it, which lets one further user read.
func aclForReader(uid uint32) []byte {
	type entry struct {
		Tag, Permissions uint16
		ID               uint32
	}
	const owner, named, group, mask, others, anyID = 1, 2, 4, 0x10, 0x20, 0xffffffff
	var acl bytes.Buffer
	acl.WriteString("\x02\x00\x00\x00")
	entries := []entry{{owner, 6, anyID}, {named, 4, uid}, {group, 0, anyID}, {mask, 4, anyID}, {others, 0, anyID}}
	tree.Must(binary.Write(&acl, binary.LittleEndian, entries))
	return acl.Bytes()
}

func attributesOf(path string) map[string]string {
	buffer := make([]byte, 4096)
	size, err := unix.Listxattr(path, buffer)
	tree.Must(err)
	attributes := map[string]string{}
	for name := range strings.FieldsFuncSeq(string(buffer[:size]), func(r rune) bool { return r == 0 }) {
		size, err := unix.Getxattr(path, name, buffer)
		tree.Must(err)
		attributes[name] = string(buffer[:size])
	}
	return attributes
}

func TestARewrittenFileKeepsItsACLAndAttributes(t *testing.T) {
	t.Parallel()
	asRootAndUser(t, func(h *home) {
		marked := h.path(settings)
		plain := h.path("dotfiles/CLAUDE.md")
		if err := unix.Setxattr(marked, "user.origin", []byte("mine"), 0); err != nil {
			h.Skipf("this file system has no extended attributes: %v", err)
		}
		if err := unix.Setxattr(marked, "system.posix_acl_access", aclForReader(4321), 0); err != nil {
			h.Skipf("this file system has no ACLs: %v", err)
		}
		// A new file in this folder would get an ACL that the user's own does not have.
		tree.Must(unix.Setxattr(filepath.Dir(plain), "system.posix_acl_default", aclForReader(4322), 0))
		want := map[string]map[string]string{marked: attributesOf(marked), plain: attributesOf(plain)}
		check := func(when string) {
			for path, attributes := range want {
				if got := attributesOf(path); !maps.Equal(got, attributes) {
					h.Errorf("%s, %s has %q, want %q", when, path, got, attributes)
				}
			}
		}
		h.mustRun(h.install()...)
		check("after the install")

		tree.Write(h.path(".config/playbook/local.toml"), "[env]\nHOST = \"quince\"\n", 0o644)
		h.mustRun("sync")
		if mode := h.read()[settings].Mode(); mode != 0o600 {
			h.Errorf("the ACL's reader can read an overlay's value: the mode is %v", mode)
		}
		h.mustRun("uninstall", "--purge")
		check("after the uninstall")
	})
}

func TestRootLeavesAUsersHomeTheirs(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		rig.Unavailable(t, "needs root")
	}
	owner := ordinaryUser()
	h := newHome(t, owner)
	url := h.commit("one")
	h.user = nil
	h.mustRun("install", "--from", url, "--harness", "claude,codex,gemini")
	h.commit("two")
	h.mustRun("sync", "--yes", "--force")
	h.mustRun("guard", "off", "git")
	h.mustRun("init", h.path("src/rules"))
	tree.Must(filepath.Walk(h.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != owner.id {
			t.Errorf("%s is not the user's", path)
		}
		return err
	}))
	tree.Remove(h.path("src"))
	h.user = owner
	h.requireReversible()
}

// Nix and other reproducible builds give every version of a program the same time.
func TestAnUpgradeOfEqualSizeAndTimeReachesTheHooks(t *testing.T) {
	h := newHome(t, nil)
	program, err := os.ReadFile(rig.Binary())
	tree.Must(err)
	for _, version := range []string{"1", "2", "1"} {
		path := filepath.Join(h.top, "version"+version, "playbook")
		if _, err := os.Stat(path); err != nil {
			tree.Write(path, string(program)+version, 0o755)
			tree.Must(os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
		}
		cmd := h.command(h.install()...)
		cmd.Path = path
		if r := finish(cmd); r.status != 0 {
			t.Fatal(r.output)
		}
		installed, err := os.ReadFile(h.path(own + "/bin/playbook"))
		tree.Must(err)
		if !bytes.HasSuffix(installed, []byte(version)) {
			t.Fatalf("the hooks do not run version %s", version)
		}
	}
}
