package ties

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fsutil"
	"playbook/internal/lazy"
	"playbook/internal/machine"
)

var (
	upwardPath    = lazy.Pattern(`(?:^|[^.])((?:\.\./)+[\w.@-][\w./@-]*)`)
	packageImport = lazy.Pattern(`(?:from|import|require)\s*\(?\s*["']((?:@[\w.-]+/)?\w[\w.-]*)`)
)

// reference is a place where a file relies on something outside its folder.
type reference struct {
	file   string
	line   int
	target string
}

func (r reference) describe(m machine.Machine, folder string) string {
	return fmt.Sprintf("%s/%s:%d uses %s", folder, r.file, r.line, m.Tilde(r.target))
}

// outsideReferences finds what the files of the folder top reach from where they are now, and would not from a copy.
func outsideReferences(top string, files []textFile) (references []reference) {
	for _, file := range files {
		if !strings.Contains(file.text, "../") {
			continue
		}
		for number, text := range file.statements() {
			for _, match := range upwardPath().FindAllStringSubmatch(text, -1) {
				if target := resolveOutside(top, file, strings.TrimRight(match[1], ".")); target != "" {
					references = append(references, reference{file: file.name, line: number, target: target})
				}
			}
		}
	}
	return references
}

// resolveOutside returns what a relative path leads to outside top, or "". One that leads nowhere is an example.
func resolveOutside(top string, file textFile, relative string) string {
	// A model folds a path as text, and a shell follows links. Either may start from the file or from the folder.
	for _, root := range []string{top, fsutil.Real(top)} {
		for _, base := range []string{filepath.Join(root, filepath.Dir(file.name)), root} {
			target := filepath.Join(base, relative)
			if fsutil.Contains(target, root) || !existsAsModule(target) {
				continue
			}
			if fsutil.Contains(root, target) {
				return ""
			}
			return target
		}
	}
	return ""
}

// existsAsModule allows for an import that leaves out the extension, or that says .js for a .ts file.
func existsAsModule(path string) bool {
	if fsutil.Exists(path) {
		return true
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // A folder that cannot be read serves no script either.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return !entry.IsDir() && fsutil.Stem(entry.Name()) == strings.TrimSuffix(filepath.Base(path), ".js")
	})
}

// lookedUpReferences finds what a runtime looks up for the files, in dir and the folders above it, as far as home.
func lookedUpReferences(home, dir string, files []textFile) (references []reference) {
	hasManifest := slices.ContainsFunc(files, func(file textFile) bool { return file.name == "package.json" })
	for _, file := range files {
		if !file.isScript() {
			continue
		}
		if !hasManifest && file.hasExtension(".js") {
			if manifest := findAbove(home, dir, "package.json"); declaresModules(manifest) {
				references = append(references, reference{file: file.name, line: 1, target: manifest})
			}
		}
		for number, text := range file.statements() {
			for _, name := range namesLookedUp(file, text) {
				if target := findAbove(home, dir, name); target != "" {
					references = append(references, reference{file: file.name, line: number, target: target})
				}
			}
		}
	}
	return references
}

// namesLookedUp lists what a statement searches for upwards from its script: Node's packages, and Python's .env.
func namesLookedUp(file textFile, text string) (names []string) {
	if strings.Contains(text, "_dotenv()") {
		return []string{".env"}
	}
	if !file.isJavaScript() {
		return nil
	}
	for _, match := range packageImport().FindAllStringSubmatch(text, -1) {
		names = append(names, filepath.Join("node_modules", match[1]))
	}
	return names
}

// findAbove looks for name in dir and the folders above it, as far as home. It returns "" if there is none.
func findAbove(home, dir, name string) string {
	for dir = fsutil.Real(dir); ; dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, name); fsutil.Exists(path) {
			return path
		}
		if dir == fsutil.Real(home) || dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// declaresModules reports whether a package.json makes Node read the .js files below it as ES modules.
func declaresModules(manifest string) bool {
	var fields struct{ Type string }
	text, _ := fsutil.ReadFile(manifest) // Without a manifest that it can read, Node uses its default.
	return json.Unmarshal(text, &fields) == nil && fields.Type == "module"
}
