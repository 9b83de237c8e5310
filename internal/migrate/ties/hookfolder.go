package ties

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/lazy"
	"playbook/internal/machine"
)

var (
	// outputInRepo matches a command's own redirection to a file beside its script.
	outputInRepo = lazy.Pattern(`(?:>|\btee(?: -\w+)*)\s*["']?\{repo\}`)
	outputName   = lazy.Pattern(`\.(?:log|jsonl)\b|\blogs\b`)
)

// hookFolder is the folder in which a harness's user keeps hook scripts.
type hookFolder struct {
	machine machine.Machine
	dir     string
	entries []string   // the files and folders at its top
	files   []textFile // at any depth
	// neighbours has, for each entry that was asked about, the entries that it names.
	neighbours map[string][]string
	locator    *locator // of all the files, made when first needed
}

// hookFolderOf reads the folder beside a hook's settings file, once.
func (s *Survey) hookFolderOf(b harness.UserItem) *hookFolder {
	dir := filepath.Join(filepath.Dir(b.Path), "hooks")
	if folder := s.hookFolders[dir]; folder != nil {
		return folder
	}
	folder := &hookFolder{machine: s.Machine, dir: dir, neighbours: map[string][]string{}}
	entries, _ := os.ReadDir(dir) // Without the folder, no command names a script in it.
	for _, entry := range entries {
		name := entry.Name()
		if fsutil.IsLitter(name) || name == ".git" {
			continue
		}
		folder.entries = append(folder.entries, name)
		if !isPackageFolder(name) {
			node, _ := fsutil.Load(fsutil.Real(filepath.Join(dir, name))) // Copying it reports the trouble.
			folder.files = append(folder.files, textFiles(name, node)...)
		}
	}
	s.hookFolders[dir] = folder
	return folder
}

func isPackageFolder(name string) bool {
	return name == "node_modules" || name == ".venv" || name == "venv"
}

// homePattern matches the ways in which a shell command spells a path.
func homePattern(m machine.Machine, dir string) string {
	spellings := regexp.QuoteMeta(dir)
	if rest, inside := fsutil.Within(m.Home, dir); inside {
		spellings += `|(?:~|\$HOME|\$\{HOME\}|"\$HOME"|"\$\{HOME\}")/` + regexp.QuoteMeta(filepath.ToSlash(rest))
	}
	return `(?:` + spellings + `)`
}

// MoveHook points a hook's command at copies of the scripts that it names in its harness's hooks folder, and of the
// neighbours that those name. It returns the copies by their paths in a rules repo, or says why the hook stays.
// A command that names anything else there keeps using the folder itself.
func (s *Survey) MoveHook(b harness.UserItem) (moved string, scripts map[string]fsutil.Node, whyNot string) {
	f := s.hookFolderOf(b)
	command := b.Hook.Command
	inFolder := regexp.MustCompile(`(^|[\s"'=(;&|>])` + homePattern(f.machine, f.dir) + `/`)
	moved = inFolder.ReplaceAllString(command, "${1}"+content.RepoMark+"/hooks/")
	named := content.FilesNamedIn(moved)
	if len(named) != strings.Count(moved, content.RepoMark) || outputInRepo().MatchString(moved) {
		return command, nil, ""
	}
	var entries []string
	for _, file := range named {
		name, inside := strings.CutPrefix(filepath.ToSlash(file), "hooks/")
		isScript := slices.ContainsFunc(f.files, func(file textFile) bool {
			return file.name == name && file.isScript()
		})
		if !inside || !isScript {
			return command, nil, ""
		}
		entries = append(entries, entryOf(name))
	}
	entries = f.withNeighbours(entries...)
	if whyNot := f.whyTied(f.filesIn(entries)); whyNot != "" {
		return "", nil, whyNot
	}
	scripts, whyNot = f.copy(entries)
	return moved, scripts, whyNot
}

// entryOf is the entry of the folder that a file is, or lies in.
func entryOf(name string) string {
	entry, _, _ := strings.Cut(filepath.ToSlash(name), "/")
	return entry
}

func (f *hookFolder) filesIn(entries []string) []textFile {
	return slices.DeleteFunc(slices.Clone(f.files), func(file textFile) bool {
		return !slices.Contains(entries, entryOf(file.name))
	})
}

// withNeighbours adds each entry that a script names, in full or by the word that imports it, and so on from those.
func (f *hookFolder) withNeighbours(entries ...string) []string {
	for i := 0; i < len(entries); i++ {
		for _, name := range f.neighboursOf(entries[i]) {
			if !slices.Contains(entries, name) {
				entries = append(entries, name)
			}
		}
	}
	return entries
}

func (f *hookFolder) neighboursOf(entry string) []string {
	names, known := f.neighbours[entry]
	if known {
		return names
	}
	files := f.filesIn([]string{entry})
	for _, name := range f.entries {
		if slices.ContainsFunc(files, func(file textFile) bool { return needs(file, name) }) {
			names = append(names, name)
		}
	}
	f.neighbours[entry] = names
	return names
}

// needs reports whether a file names an entry that has to be copied with it.
func needs(file textFile, entry string) bool {
	if file.isMarkdown() || isOutput(entry) || isPackageFolder(entry) {
		return false
	}
	return file.names(entry) || file.canImport(textFile{name: entry}) && file.names(fsutil.Stem(entry))
}

// isOutput reports whether a name is that of something that hooks write.
func isOutput(name string) bool {
	return outputName().MatchString(name) && !textFile{name: name}.isScript()
}

func (f *hookFolder) copy(entries []string) (scripts map[string]fsutil.Node, whyNot string) {
	scripts = map[string]fsutil.Node{}
	for _, name := range entries {
		file := filepath.Join(f.dir, name)
		unlinked := filepath.Join(fsutil.Real(filepath.Dir(f.dir)), "hooks", name)
		if target := fsutil.Real(file); target != unlinked {
			return nil, "hooks/" + name + " " + linkedTo(f.machine, target)
		}
		node, problem := content.Portable(file)
		if problem != "" {
			return nil, problem
		}
		scripts["hooks/"+name] = node
	}
	return scripts, ""
}

// whyTied says why the files would not work as before from a copy, or returns "".
func (f *hookFolder) whyTied(files []textFile) string {
	scripts := slices.DeleteFunc(slices.Clone(files), func(file textFile) bool { return !file.isScript() })
	if problem := f.whyNamesFolder(scripts); problem != "" {
		return problem
	}
	references := slices.Concat(outsideReferences(f.dir, scripts), lookedUpReferences(f.machine.Home, f.dir, files))
	if len(references) > 0 {
		return references[0].describe(f.machine, "hooks")
	}
	copied := newLocator(files, homePattern(f.machine, f.dir))
	for _, script := range scripts {
		if problem := copied.whyTied(script); problem != "" {
			return "hooks/" + problem
		}
	}
	return f.whyDataChanges(files)
}

// whyNamesFolder finds a script that names the folder outright, or as a Python package.
// Its copy would go on using the originals.
func (f *hookFolder) whyNamesFolder(scripts []textFile) string {
	harnessFolder := regexp.QuoteMeta(filepath.Base(filepath.Dir(f.dir)))
	fromHome := `(?i:~|home\w*)\W{1,8}` + harnessFolder + `\W{1,6}hooks\b`
	fixed := regexp.MustCompile(regexp.QuoteMeta(f.dir) + `|` + fromHome + `|^\s*(?:from|import) hooks[. ]`)
	for _, script := range scripts {
		for number, text := range script.statements() {
			if fixed.MatchString(text) {
				return fmt.Sprintf("hooks/%s:%d uses %s", script.name, number, f.machine.Tilde(f.dir))
			}
		}
	}
	return ""
}

// whyDataChanges finds a data file that a script may write: this hook's, or that of another which shares it.
func (f *hookFolder) whyDataChanges(files []textFile) string {
	for _, data := range files {
		if data.isScript() {
			continue
		}
		if isOutput(data.name) {
			return "hooks/" + data.name + " is a log"
		}
		for _, script := range f.files {
			if script.isScript() && f.mayWrite(script, path.Base(data.name)) {
				return "hooks/" + script.name + " may write to hooks/" + data.name
			}
		}
	}
	return ""
}

// mayWrite reports whether a script names a file, and is not known to only read it.
func (f *hookFolder) mayWrite(script textFile, name string) bool {
	if !script.names(name) {
		return false
	}
	if f.locator == nil {
		f.locator = newLocator(f.files, homePattern(f.machine, f.dir))
	}
	for _, text := range script.statements() {
		if hasWord(f.locator.rewrite(script, text), name) {
			return true
		}
	}
	return f.locator.whyTied(script) != ""
}
