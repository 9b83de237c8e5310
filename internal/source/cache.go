package source

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	lru "github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"playbook/internal/fault"
)

// defaultBranch is where the cache records the remote's HEAD.
const defaultBranch = "refs/playbook/HEAD"

// The cache never collects garbage, so an installed commit outlives a force-push and can still be reviewed.
const cacheConfig = "[core]\n\trepositoryformatversion = 0\n\tbare = true\n[gc]\n\tauto = 0\n\tpruneExpire = never\n[maintenance]\n\tauto = false\n"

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
	err = filepath.WalkDir(dir, func(path string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() {
			return err
		}
		extension := filepath.Ext(path)
		stale := extension == ".lock" || found.Name() == "packed-refs.new"
		if stem := strings.TrimSuffix(path, extension); filepath.Dir(path) == filepath.Join(dir, "objects", "pack") {
			stale = extension == ".keep" || !exists(stem+".pack") || !exists(stem+".idx")
			if !stale && extension == ".pack" {
				packs++
			}
		} else if info, err := found.Info(); err == nil && info.Size() == 0 {
			stale = true
		}
		if stale {
			return os.Remove(path)
		}
		return nil
	})
	return packs, err
}

// dropDanglingRefs removes the refs whose objects were lost, as in a power cut, since git will not fetch past them.
func dropDanglingRefs(dir string) (dropped bool) {
	repo := openRepo(dir)
	defer repo.Close()
	refs, _ := repo.refs()
	for name, id := range refs {
		if repo.lacks(id) && repo.RemoveReference(name) == nil {
			dropped = true
		}
	}
	return dropped
}

func (c cache) lacks(id plumbing.Hash) bool { return c.HasEncodedObject(id) != nil }

// resolve finds the commit that a ref names, in git's order: a tag, a branch, then the start of a commit id.
func (c cache) resolve(spec Spec) (plumbing.Hash, error) {
	if spec.Ref == "" || spec.Ref == "HEAD" {
		return c.resolveDefault(spec)
	}
	for _, prefix := range []string{"", "refs/tags/", "refs/heads/"} {
		name := plumbing.ReferenceName(prefix + spec.Ref)
		if !name.IsTag() && !name.IsBranch() || name.Validate() != nil {
			continue
		}
		if ref, err := c.Reference(name); err == nil {
			return c.peel(ref.Hash())
		}
	}
	switch commits := c.commitsStarting(strings.ToLower(spec.Ref)); len(commits) {
	case 0:
		return plumbing.ZeroHash, fault.New("%s has no branch, tag or commit %q", spec.Location, spec.Ref).
			Try("Name another with `playbook install --ref`. HEAD is the default branch.")
	case 1:
		return commits[0], nil
	}
	return plumbing.ZeroHash, fault.New("several commits of %s start with %s", spec.Location, spec.Ref).Try("Give more digits.")
}

func (c cache) resolveDefault(spec Spec) (plumbing.Hash, error) {
	refs, err := c.refs()
	if err != nil {
		return plumbing.ZeroHash, err
	}
	if id, ok := refs[defaultBranch]; ok {
		return id, nil
	}
	// A server's HEAD often names a master that was never pushed.
	var branches []plumbing.Hash
	for name, id := range refs {
		if name.IsBranch() {
			branches = append(branches, id)
		}
	}
	switch len(branches) {
	case 0:
		return plumbing.ZeroHash, fault.New("%s has no branches", spec.Location).Try("Push the rules to it first.")
	case 1:
		return branches[0], nil
	}
	return plumbing.ZeroHash, fault.New("%s has no default branch", spec.Location).Try("Name a branch with `playbook install --ref`.")
}

type refSet map[plumbing.ReferenceName]plumbing.Hash

func (c cache) refs() (refSet, error) {
	all, err := c.IterReferences()
	if err != nil {
		return nil, err
	}
	refs := refSet{}
	return refs, all.ForEach(func(ref *plumbing.Reference) error {
		if ref.Type() == plumbing.HashReference {
			refs[ref.Name()] = ref.Hash()
		}
		return nil
	})
}

func (c cache) commitsStarting(prefix string) (commits []plumbing.Hash) {
	if len(prefix) < 4 || len(prefix) > idLength || !isHex(prefix) {
		return nil
	}
	whole, _ := hex.DecodeString(prefix[:len(prefix)&^1])
	candidates, _ := c.HashesWithPrefix(whole)
	for _, id := range candidates {
		if _, err := c.EncodedObject(plumbing.CommitObject, id); err == nil && strings.HasPrefix(id.String(), prefix) {
			commits = append(commits, id)
		}
	}
	return commits
}

// peel follows annotated tags to their commit.
func (c cache) peel(id plumbing.Hash) (plumbing.Hash, error) {
	found, err := c.EncodedObject(plumbing.AnyObject, id)
	if err == nil && found.Type() == plumbing.CommitObject {
		return id, nil
	}
	if err == nil && found.Type() == plumbing.TagObject {
		if id, err = c.target(plumbing.TagObject, id); err == nil {
			return c.peel(id)
		}
	}
	return id, errors.Join(fault.New("%s is not a commit", id).Try("Name a branch, or the tag of a commit, with --ref."), err)
}
