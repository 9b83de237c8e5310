package plan

import (
	"path/filepath"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// putKept stores the user's version under a name that depends only on what it is, so a repeated run finds it again.
func (p *planner) putKept(at claim.Slot, fingerprint string, node fsutil.Node) (string, error) {
	name := fsutil.Hash([]byte(at.Path + at.Address() + fingerprint))[:10] + "-" + filepath.Base(at.Path)
	path := filepath.Join(p.KeptDir, name)
	if _, err := p.draft.load(path); err != nil {
		return "", err
	}
	p.draft.put(path, node, claim.Origin{}).bookkeeping = true
	return name, nil
}

// loadKept returns a kept version. One that was given back, and has been displaced again by a restore or by an older
// copy of its file, is kept anew.
func (p *planner) loadKept(name string) (fsutil.Node, error) {
	path := filepath.Join(p.KeptDir, name)
	node, err := p.draft.load(path)
	if err != nil || node.Type != fsutil.Absent || p.GivenBack == nil {
		return node, err
	}
	node = p.GivenBack(name)
	if node.Type != fsutil.Absent {
		p.draft.put(path, node, claim.Origin{}).bookkeeping = true
	}
	return node, nil
}

// ensureKept is loadKept for a version that need not be read if it is there.
func (p *planner) ensureKept(name string) error {
	if name == "" || fsutil.Exists(filepath.Join(p.KeptDir, name)) {
		return nil
	}
	_, err := p.loadKept(name)
	return err
}

// takeKept returns a kept version, and drops it from the kept folder.
func (p *planner) takeKept(name string) (fsutil.Node, error) {
	if name == "" {
		return fsutil.Node{}, nil
	}
	node, err := p.loadKept(name)
	if err == nil {
		p.draft.put(filepath.Join(p.KeptDir, name), fsutil.Node{}, claim.Origin{}).bookkeeping = true
	}
	return node, err
}
