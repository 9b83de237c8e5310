package adopt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/machine"
)

// maxFileSize bounds the manifests and rules files that an audit reads.
const maxFileSize = 4 << 20

// Project is a folder to audit.
type Project struct {
	dir, home  string
	git        git.Repo // zero outside a work tree
	unreadable error    // the first file that could not be read, which fails the audit
}

// Open finds the project in dir. With no dir, it is the git work tree around the current folder, or else that folder.
func Open(m machine.Machine, dir string) (*Project, error) {
	resolved := fsutil.Real(m.Abs(dir))
	if info, err := os.Stat(m.Abs(dir)); err != nil || !info.IsDir() {
		return nil, fault.New("not a folder").In(m.Abs(dir)).
			Try("Name a project's folder, or run `playbook adopt` inside one.")
	}
	p := &Project{dir: resolved, home: m.Home}
	p.git, _ = git.Find(resolved)
	// A dotfiles repo holds every folder of the home without being their project.
	if sameFile(p.git.Root, m.Home) {
		p.git = git.Repo{}
	}
	if dir == "" && p.git.Root != "" {
		p.dir = p.git.Root
	}
	if sameFile(p.dir, m.Home) {
		return nil, fault.New("your home folder is not a project").
			Try("Run `playbook adopt` inside a project. Rules for all projects come from `playbook install`.")
	}
	return p, nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func (p *Project) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

// find gives the spelling on disk of the first of the names that is taken, even by a dangling link.
// Letter case is ignored, because two spellings of a name would collide in a clone on macOS or Windows.
func (p *Project) find(names ...string) string {
	for _, name := range names {
		folder, base := filepath.Split(name)
		if _, err := os.Lstat(p.path(name)); err == nil {
			return name
		}
		entries, _ := os.ReadDir(p.path(folder)) // a missing folder holds nothing
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), base) {
				return folder + entry.Name()
			}
		}
	}
	return ""
}

func (p *Project) has(names ...string) bool { return p.find(names...) != "" }

// upwards lists the project's folder and those above it in the work tree, as prefixes: "", "../" and so on.
func (p *Project) upwards() []string {
	prefixes := []string{""}
	if rest, _ := fsutil.Within(p.git.Root, p.dir); rest != "" {
		for range strings.SplitSeq(filepath.ToSlash(rest), "/") {
			prefixes = append(prefixes, strings.Repeat("../", len(prefixes)))
		}
	}
	return prefixes
}

// inherits is has for the files that a monorepo keeps at its top.
func (p *Project) inherits(names ...string) bool {
	for _, prefix := range p.upwards() {
		for _, name := range names {
			if p.has(prefix + name) {
				return true
			}
		}
	}
	return false
}

// read gives a file's text, or nothing if there is no such file.
func (p *Project) read(name string) string {
	text, err := readText(p.path(name))
	if err != nil {
		p.fail(fault.From(err).In(p.path(name)))
	}
	return text
}

// fail keeps the first failure for Audit to return, so that the many small questions need no error of their own.
func (p *Project) fail(failure *fault.Error) {
	if p.unreadable == nil {
		p.unreadable = failure.Try("Fix the file and run `playbook adopt` again. Nothing was changed.")
	}
}

func readText(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return "", fs.ErrPermission
	case err != nil || !info.Mode().IsRegular():
		return "", nil
	case info.Size() > maxFileSize:
		return "", fault.New("larger than %d MB", maxFileSize>>20)
	}
	raw, err := os.ReadFile(path)
	return string(fsutil.Text(raw)), withoutPath(err)
}
