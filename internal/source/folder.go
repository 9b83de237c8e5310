package source

import (
	"errors"
	"os"
	"path/filepath"

	"playbook/internal/fsutil"
)

const tempPrefix = "tmp_"

// buildFolder fills a folder under a temporary name, so that it appears whole or not at all.
func buildFolder(dir string, fill func(temp string) error) error {
	temp := tempName(dir)
	if err := errors.Join(fsutil.RemoveAll(temp), os.MkdirAll(temp, 0o700)); err != nil {
		return err
	}
	err := fill(temp)
	if err == nil {
		err = os.Rename(temp, dir)
	}
	if err != nil {
		_ = fsutil.RemoveAll(temp) // the next run tries again
	}
	return err
}

func tempName(dir string) string {
	return filepath.Join(filepath.Dir(dir), tempPrefix+filepath.Base(dir))
}

// dropFolder takes the folder's name away in one step, then deletes it.
func dropFolder(dir string) error {
	temp := tempName(dir)
	if err := errors.Join(fsutil.RemoveAll(temp), os.Chmod(dir, 0o700)); err != nil {
		return err
	}
	if err := os.Rename(dir, temp); err != nil {
		return err
	}
	return fsutil.RemoveAll(temp)
}
