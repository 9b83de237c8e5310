package migrate

import (
	"io/fs"
	"os"
	"strings"

	"playbook/internal/apply"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// NewRepo is a rules repo that Init has made.
type NewRepo struct {
	Files  []string
	Copied []harness.UserItem
	Left   []harness.UserItem // each with the reason in WhyNotCopied
	Notes  []string
	// Install is the command that installs it.
	Install string
}

// files is a rules repo in memory, by slash-separated path.
type files map[string]fsutil.Node

// Init makes a rules repo in dir: a copy of the starter, or with fromHome, one of the user's own items.
// It writes all of the repo or none of it, and changes nothing else.
func (h Home) Init(dir string, starter fs.FS, fromHome bool) (*NewRepo, error) {
	if err := checkVacant(dir); err != nil {
		return nil, err
	}
	repo, err := readFiles(starter)
	if err != nil {
		return nil, err
	}
	from := h.Scope.Machine.Shell(dir)
	made := &NewRepo{Install: "playbook install work --from " + from}
	if fromHome {
		made.Install = "playbook install " + homeProfile + " --from " + from + " --take-over"
		repo, err = h.copyUserItems(made, repo)
		if err != nil {
			return nil, err
		}
	}
	made.Files = content.Names(repo)
	var top fsutil.Node
	for _, name := range made.Files {
		top.Insert(strings.Split(name, "/"), repo[name], 0o777)
	}
	return made, apply.Populate(dir, top.Children)
}

// checkVacant refuses a folder that holds more than a repo does when it is new on a git host.
func checkVacant(dir string) error {
	const hint = "Name a folder that is new or empty."
	node, err := fsutil.Stat(fsutil.Real(dir))
	if err != nil || node.Type == fsutil.Absent {
		return err
	}
	if node.Type != fsutil.Folder {
		return fault.New("is not a folder").In(dir).Try(hint)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fsutil.Failure(dir, "read", err)
	}
	for _, entry := range entries {
		name := entry.Name()
		title := strings.ToUpper(fsutil.Stem(name))
		fromGitHost := name == ".git" || title == "README" || title == "LICENSE"
		if !fromGitHost && !fsutil.IsLitter(name) {
			return fault.New("is not empty: it holds %s", name).In(dir).Try(hint)
		}
	}
	return nil
}

func readFiles(tree fs.FS) (files, error) {
	all := files{}
	return all, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		all[name] = fsutil.NewFile(text, 0o666)
		return err
	})
}
