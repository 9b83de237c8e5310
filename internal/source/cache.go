package source

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/fsutil"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	lru "github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// The cache never collects garbage, so an installed commit outlives a force-push and can still be reviewed.
const cacheConfig = "[core]\n\trepositoryformatversion = 0\n\tbare = true\n" +
	"[gc]\n\tauto = 0\n\tpruneExpire = never\n" +
	"[maintenance]\n\tauto = false\n"

// A cache is an open bare repository. It does not see packs that another program adds later.
type cache struct{ *filesystem.Storage }

func openRepo(dir string) cache {
	options := filesystem.Options{MaxOpenDescriptors: 16, LargeObjectThreshold: 1 << 20}
	return cache{filesystem.NewStorageWithOptions(osfs.New(dir), lru.NewObjectLRU(2*lru.MiByte), options)}
}

func (s Store) caches() string { return filepath.Join(s.Dir, "git") }

func (s Store) cacheDir(spec Spec) string {
	sum := sha256.Sum256([]byte(spec.identity()))
	return filepath.Join(s.caches(), hex.EncodeToString(sum[:16]))
}

func (s Store) cache(spec Spec) cache { return openRepo(s.cacheDir(spec)) }

func (s Store) holds(spec Spec, commit string) bool {
	repo := s.cache(spec)
	defer repo.Close()
	_, err := repo.peel(plumbing.NewHash(commit))
	return err == nil
}

// createCache does what go-git's PlainInit would, whose package would link in SSH and slow every start.
func createCache(dir string) error {
	return buildFolder(dir, func(temp string) error {
		return errors.Join(
			os.MkdirAll(filepath.Join(temp, "objects", "pack"), 0o700),
			os.Mkdir(filepath.Join(temp, "refs"), 0o700),
			os.WriteFile(filepath.Join(temp, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
			os.WriteFile(filepath.Join(temp, "config"), []byte(cacheConfig), 0o600),
		)
	})
}

// sweepCache removes what a killed fetch leaves: locks, empty refs and half a pack. It counts the whole packs.
func sweepCache(dir string) (packs int, err error) {
	packDir := filepath.Join(dir, "objects", "pack")
	err = filepath.WalkDir(dir, func(path string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() {
			return err
		}
		inPackDir := filepath.Dir(path) == packDir
		switch {
		case inPackDir && !isOfWholePack(path):
			return os.Remove(path)
		case !inPackDir && isUnfinished(found):
			return os.Remove(path)
		case inPackDir && filepath.Ext(path) == ".pack":
			packs++
		}
		return nil
	})
	return packs, err
}

// isOfWholePack reports whether a file belongs to a pack that has its index. A .keep file is the lock of a fetch.
func isOfWholePack(path string) bool {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	return extension != ".keep" && fsutil.Exists(stem+".pack") && fsutil.Exists(stem+".idx")
}

func isUnfinished(file fs.DirEntry) bool {
	if filepath.Ext(file.Name()) == ".lock" || file.Name() == "packed-refs.new" {
		return true
	}
	info, err := file.Info()
	return err == nil && info.Size() == 0
}

func (c cache) lacks(id plumbing.Hash) bool { return c.HasEncodedObject(id) != nil }
