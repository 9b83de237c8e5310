package apply

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"playbook/internal/fsutil"
)

// overwriteWithMode is overwrite for a file that may become private, or stop being so. It is private throughout.
func overwriteWithMode(path string, from, to fsutil.Node) error {
	if from.Mode == to.Mode {
		return overwrite(path, to.Content, from.Content)
	}
	if err := os.Chmod(path, from.Mode&to.Mode); err != nil {
		return err
	}
	if err := overwrite(path, to.Content, from.Content); err != nil {
		return errors.Join(err, os.Chmod(path, from.Mode))
	}
	return os.Chmod(path, to.Mode)
}

// overwrite changes a file in place, where a rename would part it from its other names, attributes or mount.
// Blank lines fill the old length, so that the file is valid between the write and the cut.
func overwrite(path string, content, old []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	write := func(text []byte) error {
		padding := bytes.Repeat([]byte("\n"), max(0, len(old)-len(text)))
		if _, err := file.WriteAt(slices.Concat(text, padding), 0); err != nil {
			return err
		}
		return file.Truncate(int64(len(text)))
	}
	if err := write(content); err != nil {
		return errors.Join(err, write(old))
	}
	return nil
}

// cutPadding finishes an overwrite that stopped before its cut.
func cutPadding(path, staged string) error {
	now, _ := fsutil.ReadFile(path) // What cannot be read was not being overwritten.
	meant, _ := fsutil.ReadFile(staged)
	padding, written := bytes.CutPrefix(now, meant)
	isPadded := len(padding) > 0 && len(bytes.Trim(padding, "\n")) == 0
	if meant != nil && written && isPadded {
		return os.Truncate(path, int64(len(meant)))
	}
	return nil
}
