package plan

import (
	"path/filepath"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// The kept folder holds the user's originals until they are put back, and their saved edits for good.

func (p *planner) keptPath(name string) string { return filepath.Join(p.in.KeptDir, name) }

// keptText is how a part of a shared file is stored in the kept folder.
func keptText(text string) fsutil.Node { return fsutil.NewFile([]byte(text), 0o600) }

// putKept stores the user's version. Its name comes from the slot and the fingerprint, so a repeated run finds it.
func (p *planner) putKept(at claim.Slot, fingerprint string, node fsutil.Node) (name string, err error) {
	hash := fsutil.Hash([]byte(at.Path + at.Address() + fingerprint))
	name = hash[:10] + "-" + filepath.Base(at.Path)
	return name, p.draft.putBookkeeping(p.keptPath(name), node)
}

// loadKept returns an original. If it was put back, and a restore or an older copy of its file has since undone that,
// only a backup has it, and it is kept anew.
func (p *planner) loadKept(name string) (fsutil.Node, error) {
	node, err := p.draft.load(p.keptPath(name))
	if err != nil || node.Type != fsutil.Absent || p.in.FindInBackups == nil {
		return node, err
	}
	node = p.in.FindInBackups(name)
	if node.Type == fsutil.Absent {
		return node, nil
	}
	return node, p.draft.putBookkeeping(p.keptPath(name), node)
}

// ensureKept is loadKept for an original that need not be read if it is there.
func (p *planner) ensureKept(name string) error {
	if name == "" || fsutil.Exists(p.keptPath(name)) {
		return nil
	}
	_, err := p.loadKept(name)
	return err
}

// takeKept returns an original, and drops it from the kept folder. With no name, it returns an absent node.
func (p *planner) takeKept(name string) (fsutil.Node, error) {
	if name == "" {
		return fsutil.Node{}, nil
	}
	node, err := p.loadKept(name)
	if err != nil {
		return node, err
	}
	return node, p.dropKept(name)
}

func (p *planner) dropKept(name string) error {
	return p.draft.putBookkeeping(p.keptPath(name), fsutil.Node{})
}
