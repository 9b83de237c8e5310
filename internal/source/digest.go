package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// A digest identifies the files of a tree, whatever order they were read in.
type digest struct {
	files  []string // the hash of each
	buffer [32 << 10]byte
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
	hash := sha256.New()
	executable := e.mode == filemode.Executable && runtime.GOOS != "windows" // Windows keeps no executable bit.
	fmt.Fprintf(hash, "%s\x00%t %t\x00", e.path, e.mode == filemode.Symlink, executable)
	_, err = io.CopyBuffer(hash, io.TeeReader(content, w), d.buffer[:])
	d.files = append(d.files, string(hash.Sum(nil)))
	return err
}

func (d *digest) String() string {
	slices.Sort(d.files)
	sum := sha256.Sum256([]byte(strings.Join(d.files, "")))
	return hex.EncodeToString(sum[:])[:idLength]
}

func digestOf(entries []entry) (string, error) {
	var sum digest
	for _, e := range entries {
		if err := sum.copy(io.Discard, e); err != nil {
			return "", err
		}
	}
	return sum.String(), nil
}

// pristine reports whether a snapshot is provably as it was exported.
func pristine(dir string) bool {
	recorded, err := os.ReadFile(dir + sumSuffix)
	if err != nil {
		return false
	}
	entries, err := entriesOf(os.DirFS(dir))
	if err != nil {
		return false
	}
	sum, err := digestOf(entries)
	return err == nil && sum == string(recorded)
}
