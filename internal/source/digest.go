package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// A digest identifies the files of a tree, whatever order they were read in.
type digest struct {
	files  []string
	buffer []byte
}

// copy writes an entry's content to w, and counts it in.
func (d *digest) copy(w io.Writer, e entry) error {
	if e.mode == filemode.Dir {
		return nil
	}
	content, err := e.open()
	if err != nil {
		return err
	}
	defer content.Close()
	if d.buffer == nil {
		d.buffer = make([]byte, 32<<10)
	}
	hash := sha256.New()
	// Windows keeps no executable bit.
	fmt.Fprintf(hash, "%s\x00%t %t\x00", e.path, e.mode == filemode.Symlink, e.mode == filemode.Executable && runtime.GOOS != "windows")
	_, err = io.CopyBuffer(hash, io.TeeReader(content, w), d.buffer)
	d.files = append(d.files, string(hash.Sum(nil)))
	return err
}

func (d *digest) String() string {
	slices.Sort(d.files)
	sum := sha256.Sum256([]byte(strings.Join(d.files, "")))
	return hex.EncodeToString(sum[:])[:idLength]
}

// pristine reports whether a snapshot is provably as it was exported.
func pristine(dir string) bool {
	recorded, err := os.ReadFile(dir + sumSuffix)
	if err != nil {
		return false
	}
	sum, files := digest{}, os.DirFS(dir)
	err = fs.WalkDir(files, ".", func(path string, found fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := found.Info()
		if err != nil {
			return err
		}
		e := entry{path: path, open: func() (io.ReadCloser, error) { return files.Open(path) }}
		if e.mode, err = filemode.NewFromOSFileMode(info.Mode()); err != nil {
			return err
		}
		if e.mode == filemode.Symlink {
			e.open = func() (io.ReadCloser, error) {
				target, err := fs.ReadLink(files, path)
				return io.NopCloser(strings.NewReader(filepath.ToSlash(target))), err
			}
		}
		return sum.copy(io.Discard, e)
	})
	return err == nil && sum.String() == string(recorded)
}
