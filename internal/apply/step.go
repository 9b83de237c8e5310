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
	inPlace bool
	done    bool
}

// A new link appears whole, and fails if something is in its way, so it needs no staging.
func (s *step) newLink() bool { return s.After.Type == fsutil.Link && s.Before.Type == fsutil.Absent }

func (s *step) temporaries() []string {
	switch {
	case s.Bare() || s.newLink():
		return nil
	case s.Before.Type == fsutil.Absent || s.After.Type == fsutil.Absent:
		return []string{stagedName(s.Path)}
	}
	return []string{stagedName(s.Path), s.otherName(stagedName(s.Path))}
}

func (s *step) stage() (err error) {
	switch {
	case s.After.Type == fsutil.Absent || s.newLink():
	case s.Bare():
		err = makeFolder(s.Path, s.After.Mode)
		if s.done = err == nil; errors.Is(err, fs.ErrExist) {
			err = nil
		}
	default:
		err = s.stageSpare()
	}
	return s.failure(err)
}

func (s *step) stageSpare() error {
	like := s.like()
	s.spare = stagedName(s.Path)
	s.inPlace = hasOtherNames(like)
	err := create(s.spare, s.After, like)
	if errors.Is(err, errAttributes) {
		s.inPlace = true
		return nil
	}
	return err
}

// like is the user's file that the write edits, whose owner and attributes the new one takes.
func (s *step) like() *original {
	bothFiles := s.Before.Type == fsutil.File && s.After.Type == fsutil.File
	if s.Own || !bothFiles || s.Before.Mode != s.After.Mode && !s.NewMode {
		return nil
	}
	info, err := os.Lstat(s.Path)
	if err != nil {
		return nil
	}
	return &original{path: s.Path, info: info}
}

func (s *step) commit() error {
	if s.Bare() {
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
	if err := s.turn(s.Before, s.After); err != nil {
		return s.failure(err)
	}
	if s.done = true; s.inPlace || s.Before.Type == fsutil.Absent {
		return nil
	}
	// Another program may have written between the check and the swap. Undoing the step gives its version back.
	return s.failure(expect(s.spare, s.Before))
}

// turn puts the spare version at the path, and keeps what was there as the spare.
func (s *step) turn(from, to fsutil.Node) (err error) {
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
		spare, err = s.swap(from, to)
		// A file that is mounted into a container cannot be renamed.
		if s.inPlace = errors.Is(err, syscall.EBUSY) && s.like() != nil; s.inPlace {
			return s.turn(from, to)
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
	if err == nil && (!now.Equal(node) || !node.Modified.IsZero() && now.Mode != node.Mode) {
		return fs.ErrExist
	}
	return err
}

// clean drops the spare version. Once the step is done, that is in the backup.
func (s *step) clean() error {
	if s.spare == "" {
		return nil
	}
	err := fsutil.RemoveAll(s.spare)
	s.spare = ""
	return s.failure(err)
}

// removeFolder comes last, when no spare is left in it. A folder that gained something meanwhile stays.
func (s *step) removeFolder() error {
	if !s.Bare() || s.After.Type != fsutil.Absent {
		return nil
	}
	if err := syscall.Rmdir(s.Path); !errors.Is(err, fs.ErrExist) && !fsutil.IsAbsent(err) {
		return s.failure(err)
	}
	return nil
}

func (s *step) undo() error {
	if !s.done {
		return s.clean()
	}
	if s.Bare() || s.newLink() && expect(s.Path, s.After) == nil {
		return s.failure(os.Remove(s.Path))
	}
	if err := expect(s.Path, s.After); err != nil {
		return s.failure(err)
	}
	if err := s.turn(s.After, s.Before); err != nil {
		return s.failure(err)
	}
	return s.clean()
}

func (s *step) failure(err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	if errors.Is(err, fs.ErrExist) {
		return fault.From(ErrChanged).In(s.Path).Try("Let the program that writes it finish, then run the command again.")
	}
	return fsutil.Failure(s.Path, "write", err)
}

// replace puts a node at one of playbook's own paths, whatever is there. The step can then be cleaned or undone.
func replace(path string, node fsutil.Node) (s step, err error) {
	s.Write = &plan.Write{Path: path, After: node, Own: true}
	if s.Before, err = fsutil.Load(path); err != nil || s.Before.Equal(node) {
		return s, err
	}
	if err = s.stage(); err == nil {
		err = s.commit()
	}
	if err != nil {
		_ = s.undo() // The first failure is the one to report.
	}
	return s, err
}
