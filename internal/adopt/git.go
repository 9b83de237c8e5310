package adopt

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"playbook/internal/fault"
	"playbook/internal/git"
)

func (p *Project) gitConfig() string { return filepath.Join(p.git.CommonDir, "config") }

func (p *Project) readCheck() (command string, isSet bool, err error) {
	command, err = git.Run(p.git.Root, "config", "--local", "--get", checkKey)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", false, nil
	}
	return command, err == nil, err
}

func (p *Project) setCheck(command string) error {
	if _, err := git.Run(p.git.Root, "config", "--local", checkKey, command); err != nil {
		return fault.New("git could not set %s: %w", checkKey, err).In(p.gitConfig()).
			Try("Check that the file can be written to and has no config.lock beside it. Nothing was changed.")
	}
	return nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
