package validate

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/content"
	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/source"
)

// file is one that others would get from the repo.
type file struct {
	name string // from the top, with slashes
	mode string // in git's index; empty if it is not there
}

const (
	plainFile = "100644"
	submodule = "160000"
)

// listFiles lists what git tracks or would pick up. Outside git, it is every file but the overlays.
func listFiles(dir string) (files []file, err error) {
	_, inGit := git.Find(dir)
	if inGit {
		_, err := git.Run(dir, "check-ignore", "-q", ".")
		inGit = err != nil // A repo above that ignores the folder says nothing about it.
	}
	if !inGit {
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !content.IsOverlay(name) {
				files = append(files, file{name: name})
			}
			return err
		})
		return files, err
	}
	listed, err := git.Run(dir, "ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, fault.New("git cannot list the tracked files: %w", err).In(dir).
			Try("See that `git ls-files` works there.")
	}
	for entry := range strings.SplitSeq(listed, "\x00") {
		if name, untracked := strings.CutPrefix(entry, "? "); untracked {
			files = append(files, file{name: name})
		} else if about, name, tracked := strings.Cut(entry, "\t"); tracked {
			files = append(files, file{name, strings.Fields(about)[1]})
		}
	}
	return files, nil
}

// checkFiles looks at all that others would get, whichever their profile.
func (v *validation) checkFiles(base *content.Playbook) (err error) {
	v.files, err = listFiles(v.dir)
	if err != nil {
		return err
	}
	for _, f := range v.files {
		v.checkFile(f.name)
	}
	if err := v.checkUnfetched(base); err != nil {
		return err
	}
	_, flaws := base.ReadAutomations()
	for _, flaw := range flaws {
		v.broken("automation", fault.From(flaw))
	}
	return nil
}

func (v *validation) checkFile(name string) {
	const untrack = "Run `git rm --cached` on it if it is tracked, and add it to .gitignore."
	path := filepath.Join(v.dir, name)
	node, _ := fsutil.Stat(path) // A tracked file may have been deleted.
	switch {
	case content.IsOverlay(name):
		v.broken("overlay", fault.New("is a private overlay, and git tracks it or would pick it up").In(path).
			Try(untrack))
	case credential.SecretPath(name):
		v.broken("credential", fault.New("is a file for secrets, and git tracks it or would pick it up").In(path).
			Try(untrack+" Replace any secret that was pushed."))
	case node.Type == fsutil.Link && !source.StaysInside(v.dir, name):
		v.broken("link", fault.New("is a link that is absolute, leaves the repo or leads in a circle").In(path).
			Try("Put the file itself in the repo, or make the link relative."))
	case node.Type == fsutil.Link && content.IsUnderRootName(name) && !fsutil.Exists(path):
		v.broken("link", fault.New("is a link that leads nowhere").In(path).Try("Correct it, or remove it."))
	case node.Type == fsutil.File:
		v.scan(name)
	}
}

// scan looks for credentials in a file, and notes a Git LFS pointer for checkUnfetched.
func (v *validation) scan(name string) {
	path := filepath.Join(v.dir, name)
	text, err := content.ReadText(path)
	if errors.Is(err, content.ErrPointer) {
		v.pointers = append(v.pointers, name)
		return
	}
	if err != nil {
		v.warn("credential", fault.New("was not searched for credentials: %w", fault.From(err).Err).In(path).
			Try("Look through it yourself."))
	}
	if isBinary := bytes.IndexByte(text, 0) >= 0; isBinary {
		return
	}
	for _, match := range credential.Find(string(text)) {
		v.broken("credential", fault.New("holds a credential: %s", match.Kind).In(path).At(match.Line, 0).
			Try("Take it out, and replace it if it was pushed. Mark a harmless example with secret-ok on its line."))
	}
}
