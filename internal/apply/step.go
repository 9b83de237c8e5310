package apply

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/plan"
)

// step is one write on its way to the disk. What it replaces stays beside it until the whole run has succeeded,
// so undoing it needs no space, and brings back the very same file.
type step struct {
	*plan.Write
	spare   string // the temporary name that holds the new version, and after the commit the old one
	inPlace bool   // the file is overwritten, since a rename would lose something
	done    bool
}

// A new link appears whole, and fails if something is in its way, so it needs no staging.
func (s *step) newLink() bool { return s.After.Type == fsutil.Link && s.Before.Type == fsutil.Absent }

// temporaries lists the names that the step may use, for the journal.
func (s *step) temporaries() []string {
	switch {
	case s.FolderOnly() || s.newLink():
		return nil
	case s.Before.Type == fsutil.Absent || s.After.Type == fsutil.Absent:
		return []string{stagedName(s.Path)}
	}
	return []string{stagedName(s.Path), replacedName(s.Path)}
}

// stage writes the new version as the spare. A folder is made at once, since spares may have to go into it.
func (s *step) stage() error {
	if s.After.Type == fsutil.Absent || s.newLink() {
		return nil
	}
	if s.FolderOnly() {
		err := makeFolder(s.Path, s.After.Mode)
		if errors.Is(err, fs.ErrExist) {
			return nil
		}
		s.done = err == nil
		return s.failure(err)
	}
	edited := s.editedFile()
	s.spare = stagedName(s.Path)
	s.inPlace = edited != nil && edited.hasOtherNames()
	err := create(s.spare, s.After, edited)
	if errors.Is(err, errAttributes) {
		s.inPlace = true
		return nil
	}
	return s.failure(err)
}

// editedFile is the user's file that the write edits, or nil if the write puts another thing in its place.
func (s *step) editedFile() *usersFile {
	bothFiles := s.Before.Type == fsutil.File && s.After.Type == fsutil.File
	sameFile := s.Before.Mode == s.After.Mode || s.NewMode
	if s.Own || !bothFiles || !sameFile {
		return nil
	}
	info, err := os.Lstat(s.Path)
	if err != nil {
		return nil
	}
	return &usersFile{path: s.Path, info: info}
}

// commit puts the new version in place, if the path is still as the plan read it.
func (s *step) commit() error {
	if s.FolderOnly() {
		return nil
	}
	if s.newLink() {
		err := makeLink(s.Path, s.After.Target)
		s.done = err == nil
		return s.failure(err)
	}
	if err := expect(s.Path, s.Before); err != nil {
		return s.failure(err)
	}
	if err := s.swap(s.Before, s.After); err != nil {
		return s.failure(err)
	}
	s.done = true
	if s.inPlace || s.Before.Type == fsutil.Absent {
		return nil
	}
	// Another program may have written between the check and the swap. Undoing the step gives its version back.
	return s.failure(expect(s.spare, s.Before))
}

// swap puts the spare version at the path, and keeps what was there as the spare.
func (s *step) swap(from, to fsutil.Node) (err error) {
	spare := ""
	switch {
	case s.inPlace:
		return overwriteWithMode(s.Path, from, to)
	case from.Type == fsutil.Absent:
		err = renameNew(s.spare, s.Path)
	case to.Type == fsutil.Absent:
		spare = stagedName(s.Path)
		err = os.Rename(s.Path, spare)
	default:
		spare, err = s.exchangeWithSpare(from, to)
		if errors.Is(err, syscall.EBUSY) && s.editedFile() != nil {
			s.inPlace = true // A file that is mounted into a container cannot be renamed.
			return overwriteWithMode(s.Path, from, to)
		}
	}
	if err == nil {
		s.spare = spare
	}
	return err
}

// expect returns fs.ErrExist if something else than the node is at path.
func expect(path string, node fsutil.Node) error {
	if node.Type == fsutil.Program {
		return nil
	}
	now, err := fsutil.Load(path)
	if err != nil {
		return err
	}
	wasRead := !node.Modified.IsZero() // The mode of something new depends on the umask.
	if !now.Equal(node) || wasRead && now.Mode != node.Mode {
		return fs.ErrExist
	}
	return nil
}

// dropSpare removes the spare version. Once the step is done, that is in the backup.
func (s *step) dropSpare() error {
	if s.spare == "" {
		return nil
	}
	err := fsutil.RemoveAll(s.spare)
	s.spare = ""
	return s.failure(err)
}

// removeFolder comes last, when no spare is left in it. A folder that gained something meanwhile stays.
func (s *step) removeFolder() error {
	if !s.FolderOnly() || s.After.Type != fsutil.Absent {
		return nil
	}
	err := syscall.Rmdir(s.Path)
	if errors.Is(err, fs.ErrExist) || fsutil.IsAbsent(err) {
		return nil
	}
	return s.failure(err)
}

// undo leaves the path as it was before the step, unless another program has changed it since.
func (s *step) undo() error {
	if !s.done {
		return s.dropSpare()
	}
	if s.FolderOnly() {
		return s.failure(os.Remove(s.Path))
	}
	if err := expect(s.Path, s.After); err != nil {
		return s.failure(err)
	}
	if s.newLink() {
		return s.failure(os.Remove(s.Path))
	}
	if err := s.swap(s.After, s.Before); err != nil {
		return s.failure(err)
	}
	return s.dropSpare()
}

// failure words a system error for the user. It passes nil through.
func (s *step) failure(err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	if errors.Is(err, fs.ErrExist) {
		return fault.From(ErrChanged).In(s.Path).
			Try("Let the program that writes it finish, then run the command again.")
	}
	return fsutil.Failure(s.Path, "write", err)
}

// replaceOwn puts a node at one of playbook's own paths, whatever is there.
// The caller then drops the step's spare, or undoes the step.
func replaceOwn(path string, node fsutil.Node) (step, error) {
	before, err := fsutil.Load(path)
	s := step{Write: &plan.Write{Path: path, Before: before, After: node, Own: true}}
	if err != nil || before.Equal(node) {
		return s, err
	}
	err = s.stage()
	if err == nil {
		err = s.commit()
	}
	if err != nil {
		_ = s.undo() // The first failure is the one to report.
	}
	return s, err
}
