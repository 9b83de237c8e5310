package faults

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

// mount gives the test's thread, and the programs that it starts, a mount that nothing else sees.
func (h *home) mount(source, target, kind string, flags uintptr) {
	runtime.LockOSThread() // Never unlocked, so the thread and its namespace end with the test.
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		rig.Unavailable(h, "cannot make a mount namespace: %v", err)
	}
	tree.Must(unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	tree.Must(unix.Mount(source, target, kind, flags, ""))
	h.Cleanup(func() { tree.Must(unix.Unmount(target, 0)) })
}

// leaveRoom shrinks the home's file system to what is in use, and so many more pages and files.
func (h *home) leaveRoom(pages, files uint64) {
	var disk unix.Statfs_t
	tree.Must(unix.Statfs(h.dir, &disk))
	limits := fmt.Sprintf("nr_blocks=%d,nr_inodes=%d", disk.Blocks-disk.Bfree+pages, disk.Files-disk.Ffree+files)
	tree.Must(unix.Mount("", h.dir, "", unix.MS_REMOUNT, limits))
}

// Each scenario gets more room, in bytes and then in files, until it succeeds.
func TestFullDisk(t *testing.T) {
	const plenty = 1 << 16
	asRootAndUser(t, func(h *home) {
		h.mount("tmpfs", h.dir, "tmpfs", 0)
		for _, s := range scenarios[:4] {
			for _, room := range []func(uint64){func(n uint64) { h.leaveRoom(n, plenty) }, func(n uint64) { h.leaveRoom(plenty, n) }} {
				h.reset()
				args := s.prepare(h)
				before := h.read()
				for n := uint64(0); ; n += 1 + n/4 {
					room(n)
					r := h.run(args...)
					if r.status == 0 && n > 0 {
						break
					}
					h.requireRefusal(r, before, "no space left", "Free some space", "Nothing was changed")
				}
				h.leaveRoom(plenty, plenty)
				h.requireReversible()
			}
		}
	})
}

// A container is often given the host's settings as a mounted file, which cannot be renamed.
func TestMountedFile(t *testing.T) {
	asRootAndUser(t, func(h *home) {
		h.mount(h.path(settings), h.path(settings), "", unix.MS_BIND)
		h.mustRun(h.install()...)
		if text, _ := os.ReadFile(h.path(settings)); !strings.Contains(string(text), "echo one") {
			h.Fatalf("the hook is missing from:\n%s", text)
		}
		h.requireReversible()
	})
}

func TestReadOnlyFileSystem(t *testing.T) {
	asRootAndUser(t, func(h *home) {
		h.mount(h.path(".codex"), h.path(".codex"), "", unix.MS_BIND)
		tree.Must(unix.Mount("", h.path(".codex"), "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY, ""))
		h.requireRefusal(h.run(h.install()...), h.pristine, ".codex", "read-only", "--skip")
	})
}
