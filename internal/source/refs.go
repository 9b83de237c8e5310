package source

import (
	"encoding/hex"
	"errors"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// defaultBranch is where the cache records the remote's HEAD.
const defaultBranch = "refs/playbook/HEAD"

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

// resolve finds the commit that a ref names, in git's order: a tag, a branch, then the start of a commit id.
func (c cache) resolve(spec Spec) (plumbing.Hash, error) {
	if spec.Ref == "" || spec.Ref == "HEAD" {
		return c.resolveDefault(spec)
	}
	for _, prefix := range []string{"", "refs/tags/", "refs/heads/"} {
		name := plumbing.ReferenceName(prefix + spec.Ref)
		if !isBranchOrTag(name) {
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
	return plumbing.ZeroHash, fault.New("several commits of %s start with %s", spec.Location, spec.Ref).
		Try("Give more digits.")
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
	return plumbing.ZeroHash, fault.New("%s has no default branch", spec.Location).
		Try("Name a branch with `playbook install --ref`.")
}

func (c cache) commitsStarting(prefix string) (commits []plumbing.Hash) {
	const fewestDigits = 4
	if len(prefix) < fewestDigits || len(prefix) > idLength || !isHex(prefix) {
		return nil
	}
	wholeBytes, _ := hex.DecodeString(prefix[:len(prefix)-len(prefix)%2])
	candidates, _ := c.HashesWithPrefix(wholeBytes)
	for _, id := range candidates {
		_, err := c.EncodedObject(plumbing.CommitObject, id)
		if err == nil && strings.HasPrefix(id.String(), prefix) {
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
		id, err = c.target(plumbing.TagObject, id)
		if err == nil {
			return c.peel(id)
		}
	}
	failure := fault.New("%s is not a commit", id).Try("Name a branch, or the tag of a commit, with --ref.")
	return id, errors.Join(failure, err)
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

// replaceRefs makes the cache's refs, which are old, into refs.
func (c cache) replaceRefs(old, refs refSet) error {
	var failures []error
	for name := range old {
		if _, stays := refs[name]; !stays {
			failures = append(failures, c.RemoveReference(name))
		}
	}
	for name, id := range refs {
		if old[name] != id {
			// A branch a/b that has gone leaves a folder where a new branch a belongs.
			failures = append(failures, fsutil.RemoveAll(filepath.Join(c.Filesystem().Root(), name.String())))
			failures = append(failures, c.SetReference(plumbing.NewHashReference(name, id)))
		}
	}
	return errors.Join(failures...)
}

func isBranchOrTag(name plumbing.ReferenceName) bool {
	return (name.IsBranch() || name.IsTag()) && name.Validate() == nil
}
