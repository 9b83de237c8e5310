//go:build unix

package main

import (
	"errors"
	"os"
	"syscall"

	"playbook/internal/disk"
	"playbook/internal/fault"
)

// actAsOwner gives up root for the owner of the home folder, as under `sudo -E`, so that all that the run makes there
// is that user's. An install that root made as root stays root's.
func (a *app) actAsOwner() error {
	if os.Geteuid() != 0 {
		return nil
	}
	home, _ := disk.Stat(disk.Real(a.machine.Home))
	own, _ := disk.Stat(disk.Real(string(a.machine.Own)))
	if home.UID == 0 || own.Type != disk.Absent && own.UID == 0 {
		return nil
	}
	a.actingAs = home.UID
	err := errors.Join(syscall.Setgroups([]int{home.GID}), syscall.Setgid(home.GID), syscall.Setuid(home.UID))
	if err != nil {
		return fault.New("belongs to another user, and root cannot act as them: %w", err).In(a.machine.Home).
			Try("Run playbook as that user, or set HOME to root's own.")
	}
	return nil
}

// programPath leads to the running binary, also where the user that it acts as cannot enter its folder.
func programPath() (string, error) {
	const viaKernel = "/proc/self/exe"
	path, err := os.Executable()
	if !disk.Exists(path) && disk.Exists(viaKernel) {
		return viaKernel, nil
	}
	return path, err
}
