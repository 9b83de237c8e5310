package install

import (
	"bytes"
	"fmt"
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

// A harness's folder belongs to one install, or its agent would get two sets of rules. Every install can find the one
// in the default place. Any other leaves a file in each of its harnesses' folders that says where it is.
const ownerName = ".playbook-owner"

func (p *Pipeline) defaultOwn() machine.Folder {
	return machine.Folder(p.Machine.Abs("~/.local/share/playbook"))
}

// ownerMarks claims that file in each harness's folder.
func (r *runner) ownerMarks() (claims []claim.Claim) {
	if r.Own() == r.defaultOwn() {
		return nil
	}
	for _, setup := range r.Setups {
		if setup.Claims != nil {
			c := claim.ForEntry("", filepath.Join(setup.Dir, ownerName), r.ownerMark())
			c.Owner = setup.Identity.Name
			c.Force = true // The install that it names has let go of the folder.
			claims = append(claims, c)
		}
	}
	return claims
}

func (r *runner) ownerMark() fsutil.Node {
	return fsutil.NewFile([]byte(r.Machine.Tilde(string(r.Own()))+"\n"), 0o666)
}

// lostOwnerMarks finds this install's marks, for an uninstall that has no receipt.
func (r *runner) lostOwnerMarks() (records []receipt.Record) {
	mark := r.ownerMark()
	for _, adapter := range r.Adapters {
		slot := claim.Slot{Kind: claim.Entry, Path: filepath.Join(adapter.Dir(r.Machine), ownerName)}
		if text, _ := fsutil.ReadFile(slot.Path); bytes.Equal(text, mark.Content) {
			origin := claim.Origin{Owner: adapter.Name}
			records = append(records, receipt.Record{Slot: slot, Origin: origin, Fingerprint: mark.Fingerprint()})
		}
	}
	return records
}

// otherOwner finds the other install that has set up a harness in dir.
func (r *runner) otherOwner(harnessName, dir string) (owner machine.Folder, found bool) {
	candidates := []machine.Folder{r.defaultOwn(), machine.Folder(r.Machine.UsualOwn())}
	if text, _ := fsutil.ReadFile(filepath.Join(dir, ownerName)); text != nil {
		candidates = append(candidates, machine.Folder(r.Machine.Abs(strings.TrimSpace(string(text)))))
	}
	for _, own := range candidates {
		if own == r.Own() || fsutil.Real(string(own)) == fsutil.Real(string(r.Own())) {
			continue
		}
		store := receipt.Store{File: own.Receipt(), Journal: own.Journal(), Base: r.Machine.Home}
		theirs, _, _ := store.Load() // One that cannot be read holds nothing.
		folder := theirs.Folders[harnessName]
		if folder.Dir != "" && fsutil.Real(folder.Dir) == fsutil.Real(dir) {
			return own, true
		}
	}
	return "", false
}

// leaveOthersFolders drops each harness whose folder belongs to another install.
func (r *runner) leaveOthersFolders() error {
	if r.Shared() {
		return nil
	}
	var refusal *fault.Error
	for _, adapter := range r.Adapters {
		identity := adapter.Identity
		folder, chosen := r.Choices.Folders[identity.Name]
		if !chosen {
			continue
		}
		owner, taken := r.otherOwner(identity.Name, folder.Dir)
		if _, hasHost := r.Choices.Folders[identity.Host]; identity.IsAddOn() && !hasHost {
			delete(r.Choices.Folders, identity.Name)
		} else if taken {
			delete(r.Choices.Folders, identity.Name)
			refusal = r.refuseFolder(identity, folder.Dir, owner)
			r.taken = append(r.taken, harness.Note{Kind: harness.Skipped, Text: refusal.Error()})
		}
		if taken && r.request.Harnesses != nil && slices.Contains(r.Choices.Harnesses, identity.Name) {
			return refusal
		}
	}
	if refusal != nil && len(r.Choices.Folders) == 0 {
		return refusal
	}
	return nil
}

func (r *runner) refuseFolder(identity harness.Identity, dir string, owner machine.Folder) *fault.Error {
	wayOut := "Leave it out with --harness, or uninstall it from the other install."
	if identity.Variable != "" {
		wayOut = fmt.Sprintf("Set %s to a folder for this install. Or leave it out with --harness.", identity.Variable)
	}
	const problem = "%s in %s belongs to the install in %s"
	return fault.New(problem, identity.Title, r.Machine.Tilde(dir), r.Machine.Tilde(string(owner))).Try("%s", wayOut)
}

// belongsElsewhere reports whether what an uninstall might find in a place could be another install's.
func (r *runner) belongsElsewhere(place claim.Place) bool {
	if r.Shared() {
		return r.userPlaces()[fsutil.Real(place.Path)] != ""
	}
	if _, ours := r.Old.Folders[place.Owner]; ours || place.Kind != claim.Entry {
		return false // Blocks and hooks say whose they are.
	}
	at := slices.IndexFunc(r.Adapters, func(a harness.Adapter) bool { return a.Identity.Name == place.Owner })
	dir := r.Locate(r.Adapters[at], r.Old.Choices).Dir
	_, inFolder := fsutil.Within(dir, place.Path)
	_, taken := r.otherOwner(place.Owner, dir)
	return inFolder && taken
}

// userPlaces has each path that a user-level install may write to, by where it leads.
func (r *runner) userPlaces() map[string]string {
	if r.usersOwn == nil {
		user := *r.Pipeline
		user.Scope = harness.ForUser(r.Machine)
		var paths fsutil.Resolver
		r.usersOwn = map[string]string{}
		for _, place := range user.places(receipt.Choices{}, true) {
			r.usersOwn[paths.Real(place.Path)] = place.Path
		}
	}
	return r.usersOwn
}

// checkProject refuses a project whose files are the user's own settings, as in the home folder or a dotfiles repo.
func (r *runner) checkProject() error {
	if !r.Shared() {
		return nil
	}
	var paths fsutil.Resolver
	for _, place := range r.places(r.Old.Choices, true) {
		own := r.userPlaces()[paths.Real(place.Path)]
		if own == "" {
			continue
		}
		if r.request.Action == Uninstall && !r.Old.Empty() {
			return r.spareUserInstall()
		}
		return fault.New("cannot be a project, since it holds your own %s", r.Machine.Tilde(own)).In(r.Top).
			Try("Run the command without --project, or in a project's own repository.")
	}
	return nil
}

// spareUserInstall lets an uninstall clear such a project, apart from what the user's own install has there too.
func (r *runner) spareUserInstall() error {
	user := *r.Pipeline
	user.Scope = harness.ForUser(r.Machine)
	theirs, _, err := user.Store().Load()
	held := map[string]bool{}
	for _, record := range theirs.Live() {
		held[fsutil.Real(record.Path)+record.Address()] = true
	}
	r.Old.Records = slices.DeleteFunc(r.Old.Records, func(record receipt.Record) bool {
		return held[fsutil.Real(record.Path)+record.Address()]
	})
	return err
}
