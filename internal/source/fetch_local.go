package source

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"playbook/internal/fsutil"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/transport"
)

// fetchLocal copies a repo's objects as they lie, like a local git clone. Walking its history would be far slower.
func (j fetchJob) fetchLocal(path string) error {
	candidates := []string{filepath.Join(path, ".git"), path, path + ".git"}
	found := slices.IndexFunc(candidates, isBare)
	if found < 0 {
		return transport.ErrRepositoryNotFound
	}
	if isSHA256(candidates[found]) {
		return errSHA256
	}
	remote := openRepo(candidates[found])
	defer remote.Close()
	refs, err := remote.refs()
	if err != nil {
		return err
	}
	if err := remote.copyPacks(j.dir); err != nil {
		return err
	}
	if err := remote.copyLooseObjects(j.dir); err != nil {
		return err
	}
	return j.mirror(refs, remote, func(cache, []plumbing.Hash, []plumbing.Hash) error {
		return errors.New("it keeps objects elsewhere, and reading those needs git on the PATH")
	})
}

func (c cache) copyPacks(dir string) error {
	packs, err := c.ObjectPacks()
	if err != nil {
		return err
	}
	// A pack counts once it has its index, so the indexes come last.
	for _, extension := range []string{".pack", ".idx"} {
		for _, pack := range packs {
			name := filepath.Join("objects", "pack", "pack-"+pack.String()+extension)
			if err := copyIfAbsent(filepath.Join(c.Filesystem().Root(), name), filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyIfAbsent(from, to string) error {
	if fsutil.Exists(to) {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(tempName(to))
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err := errors.Join(err, target.Close()); err != nil {
		return err
	}
	return os.Rename(target.Name(), to)
}

func (c cache) copyLooseObjects(dir string) error {
	into := openRepo(dir)
	defer into.Close()
	var missing []plumbing.Hash
	err := c.ForEachObjectHash(func(id plumbing.Hash) error {
		if into.lacks(id) {
			missing = append(missing, id)
		}
		return nil
	})
	if err != nil || missing == nil {
		return err
	}
	pack, err := into.PackfileWriter()
	if err != nil {
		return err
	}
	_, err = packfile.NewEncoder(pack, c, false).Encode(missing, 0)
	return errors.Join(err, pack.Close())
}
