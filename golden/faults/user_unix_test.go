//go:build unix

package faults

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

func TestMain(m *testing.M) { rig.Main(m) }

// user is an ordinary user that root runs playbook as.
type user struct{ id int }

// asRootAndUser runs a test once as each.
func asRootAndUser(t *testing.T, test func(*home)) {
	t.Run("root", func(t *testing.T) {
		if os.Geteuid() != 0 {
			rig.Unavailable(t, "needs root")
		}
		test(newHome(t, nil))
	})
	t.Run("user", func(t *testing.T) { test(newHome(t, ordinaryUser())) })
}

func ordinaryUser() *user {
	if os.Geteuid() != 0 {
		return nil
	}
	tree.Must(os.Chmod(filepath.Dir(rig.Binary()), 0o755))
	return &user{65534}
}

func (u *user) runs(cmd *exec.Cmd) {
	if cmd.SysProcAttr = new(syscall.SysProcAttr); u != nil {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(u.id), Gid: uint32(u.id)}
	}
}

func (u *user) give(top string) {
	if u != nil {
		tree.Must(filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, u.id, u.id) }))
	}
}
