package ledger

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// openFolder opens, and if need be makes, a folder under top.
// No link leads it, or a file opened through it, out of top.
func openFolder(top, name string) (*os.Root, error) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.MkdirAll(name, 0o755); err != nil {
		return nil, err
	}
	return root.OpenRoot(name)
}

func write(top string, lines []byte) error {
	dir, err := openFolder(top, folder)
	if err != nil {
		return err
	}
	defer dir.Close()
	// The folder itself is locked, because a lock file would show in git status. Where it cannot be, as on Windows,
	// appends still stay whole, but one that meets a trim may be lost.
	lock := flock.New(filepath.Join(top, folder), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	patience, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if _, err := lock.TryLockContext(patience, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the ledger stayed locked")
	}
	info, err := dir.Lstat(ignoreName)
	if errors.Is(err, fs.ErrNotExist) {
		err = dir.WriteFile(ignoreName, []byte(ignoreText), 0o644)
	} else if err == nil && info.Size() == 0 {
		return nil // an empty .gitignore is the user's own, and would leave the ledger in git status
	}
	if err != nil {
		return err
	}
	if err := trim(dir); err != nil {
		return err
	}
	file, err := dir.OpenFile(ledgerName, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	// A line that was cut short must not swallow the next one.
	if end, _ := tail(file, 1); len(end) > 0 && end[0] != '\n' {
		lines = append([]byte("\n"), lines...)
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

// trim keeps the newer lines of a full ledger. It works in place, since a second file would show in git status.
func trim(dir *os.Root) error {
	if info, err := dir.Lstat(ledgerName); err != nil || info.Size() < maxBytes {
		return nil
	}
	file, err := dir.OpenFile(ledgerName, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	newer, err := tail(file, maxBytes/2)
	if err != nil {
		return err
	}
	_, newer, _ = bytes.Cut(newer, []byte("\n"))
	if _, err := file.WriteAt(newer, 0); err != nil {
		return err
	}
	return file.Truncate(int64(len(newer)))
}

func tail(file *os.File, limit int64) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	end := make([]byte, min(limit, info.Size()))
	_, err = file.ReadAt(end, info.Size()-int64(len(end)))
	return end, err
}
