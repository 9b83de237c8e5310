package git

import (
	"os/exec"
	"syscall"
)

// detach takes the console from git, so that ssh cannot prompt.
func detach(cmd *exec.Cmd) {
	const createNoWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow}
}
