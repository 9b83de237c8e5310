package source

import (
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// An entry is a file, link or folder of a source. In a list, a folder comes before what it holds.
type entry struct {
	path string // with slashes
	mode filemode.FileMode
	hash plumbing.Hash                 // only in a commit
	open func() (io.ReadCloser, error) // a link's content is its target
}

// read returns nil for the zero entry, which stands for an absent file.
func (e entry) read() ([]byte, error) {
	if e.open == nil {
		return nil, nil
	}
	content, err := e.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}

// entriesOf lists all that a file system holds.
func entriesOf(files fs.FS) (entries []entry, err error) {
	err = fs.WalkDir(files, ".", func(path string, found fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		info, err := found.Info()
		if err != nil {
			return err
		}
		mode, err := filemode.NewFromOSFileMode(info.Mode())
		open := func() (io.ReadCloser, error) {
			if mode != filemode.Symlink {
				return files.Open(path)
			}
			target, err := fs.ReadLink(files, path)
			return io.NopCloser(strings.NewReader(filepath.ToSlash(target))), err
		}
		entries = append(entries, entry{path: path, mode: mode, open: open})
		return err
	})
	return entries, err
}
