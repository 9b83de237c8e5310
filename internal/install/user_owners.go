package install

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
	"playbook/internal/receipt"
)

// A user may have several installs, each with its own PLAYBOOK_HOME. A harness's folder belongs to only one, or its
// agent would get two sets of rules. Every install can find the one in the default place. Any other leaves an owner
// file in each of its harnesses' folders, which says where it is.
const ownerFileName = ".playbook-owner"

// defaultOwn is that place. Unlike Machine.UsualOwn, it does not move with XDG_DATA_HOME.
func (u userSteps) defaultOwn() machine.Folder {
	return machine.Folder(u.Machine.Abs("~/.local/share/playbook"))
}

func (u userSteps) ownerFile() fsutil.Node {
	return fsutil.NewFile([]byte(u.Machine.Tilde(string(u.Own()))+"\n"), 0o666)
}

// ownerClaims claims the owner file in each harness's folder.
func (u userSteps) ownerClaims(setups []*harness.Setup) (claims []claim.Claim) {
	if u.Own() == u.defaultOwn() {
		return nil
	}
	for _, setup := range setups {
		if setup.Claims != nil {
			c := claim.ForEntry("", filepath.Join(setup.Dir, ownerFileName), u.ownerFile())
			c.Owner = setup.Identity.Name
			c.Force = true // The install that it names has let go of the folder.
			claims = append(claims, c)
		}
	}
	return claims
}

// lostOwnerFiles finds this install's owner files, for an uninstall that has no receipt.
func (u userSteps) lostOwnerFiles() (records []receipt.Record) {
	ours := u.ownerFile()
	for _, adapter := range u.Adapters {
		slot := claim.Slot{Kind: claim.Entry, Path: filepath.Join(adapter.Dir(u.Machine), ownerFileName)}
		if text, _ := fsutil.ReadFile(slot.Path); bytes.Equal(text, ours.Content) {
			origin := claim.Origin{Owner: adapter.Name}
			records = append(records, receipt.Record{Slot: slot, Origin: origin, Fingerprint: ours.Fingerprint()})
		}
	}
	return records
}

// otherInstall finds the other install that has set up a harness in dir.
func (u userSteps) otherInstall(harnessName, dir string) (owner machine.Folder, found bool) {
	candidates := []machine.Folder{u.defaultOwn(), machine.Folder(u.Machine.UsualOwn())}
	if text, _ := fsutil.ReadFile(filepath.Join(dir, ownerFileName)); text != nil {
		candidates = append(candidates, machine.Folder(u.Machine.Abs(strings.TrimSpace(string(text)))))
	}
	for _, own := range candidates {
		if fsutil.SamePlace(string(own), string(u.Own())) {
			continue
		}
		store := receipt.Store{File: own.Receipt(), Journal: own.Journal(), Base: u.Machine.Home}
		theirs, _, _ := store.Load() // One that cannot be read holds nothing.
		folder := theirs.Folders[harnessName]
		if folder.Dir != "" && fsutil.SamePlace(folder.Dir, dir) {
			return own, true
		}
	}
	return "", false
}

// leaveOthersFolders drops each chosen harness whose folder belongs to another install.
// That is an error if the request names the harness, or if none is left.
func (u userSteps) leaveOthersFolders(r *runner) error {
	folders := r.Choices.Folders
	var refusal error
	for _, adapter := range u.chosen(r.Choices) {
		if _, hasHost := folders[adapter.Host]; adapter.IsAddOn() && !hasHost {
			delete(folders, adapter.Name)
			continue
		}
		dir := folders[adapter.Name].Dir
		owner, taken := u.otherInstall(adapter.Name, dir)
		if !taken {
			continue
		}
		refusal = u.refuseFolder(adapter, dir, owner)
		if r.request.Harnesses != nil && slices.Contains(r.Choices.Harnesses, adapter.Name) {
			return refusal
		}
		delete(folders, adapter.Name)
		r.leftOut = append(r.leftOut, harness.Note{Kind: harness.Skipped, Text: refusal.Error()})
	}
	if len(folders) == 0 {
		return refusal
	}
	return nil
}

func (u userSteps) refuseFolder(adapter harness.Adapter, dir string, owner machine.Folder) error {
	failure := fault.New("%s in %s belongs to the install in %s", adapter.Title, u.Show(dir), u.Show(string(owner)))
	if adapter.Variable == "" {
		return failure.Try("Leave it out with --harness, or uninstall it from the other install.")
	}
	return failure.Try("Set %s to a folder for this install. Or leave it out with --harness.", adapter.Variable)
}

// isOthersPlace reports whether what an uninstall might find in a place could be another install's.
func (u userSteps) isOthersPlace(place claim.Place, old receipt.Receipt) bool {
	// A hook says whose it is, and so does a block with an ID.
	isAnonymous := place.Kind == claim.Entry || place.Kind == claim.Block && u.Block().ID == ""
	if _, ours := old.Folders[place.Owner]; ours || !isAnonymous {
		return false
	}
	at := slices.IndexFunc(u.Adapters, func(adapter harness.Adapter) bool { return adapter.Name == place.Owner })
	dir := u.Adapters[at].Dir(u.Machine)
	_, taken := u.otherInstall(place.Owner, dir)
	return taken && fsutil.Contains(dir, place.Path)
}
