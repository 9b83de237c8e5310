//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal from git, so that ssh cannot prompt, and makes a timeout end git's children too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
