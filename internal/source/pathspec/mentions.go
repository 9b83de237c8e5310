package pathspec

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// An Index finds the files that a script mentions. It goes by the end of each path, since the start is often worked
// out as the script runs. Letter case is ignored, as on most Macs.
type Index struct {
	byName   map[string][]string
	byFolder map[string][]string // by the folder's own name
	links    map[string]bool     // names that stand for some other folder
}

// NewIndex indexes a repo's files, of which some are links. Paths are from the top, with slashes.
func NewIndex(files, links []string) Index {
	index := Index{byName: map[string][]string{}, byFolder: map[string][]string{}, links: map[string]bool{}}
	for _, file := range files {
		_, name := ending(file)
		folder := folderOf(file)
		index.byName[name] = append(index.byName[name], file)
		index.byFolder[folder] = append(index.byFolder[folder], file)
		if module, ok := moduleName(name); ok {
			index.byName[module] = append(index.byName[module], file)
		}
	}
	for _, link := range links {
		_, name := ending(link)
		index.links[name] = true
	}
	return index
}

// moduleName is the name by which code imports a file.
func moduleName(name string) (module string, ok bool) {
	extension := path.Ext(name)
	ok = slices.Contains([]string{".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pm", ".lua"}, extension)
	return strings.TrimSuffix(name, extension), ok
}

// MentionedIn lists the files that the text of a script names.
func (x Index) MentionedIn(script, text string) (files []string) {
	// An expansion can be part of a name, and can also hold one.
	found := words(text + "\n" + expansion().ReplaceAllString(unquote(text), "*"))
	slices.Sort(found)
	for _, word := range slices.Compact(found) {
		folder, name := ending(word)
		if strings.ContainsAny(name, "*?") {
			files = append(files, x.matching(script, folder, name)...)
			continue
		}
		files = append(files, x.named(folder, name)...)
		// Python imports lib/steps.py as lib.steps.
		if extension := path.Ext(name); extension != "" {
			files = append(files, slices.DeleteFunc(x.named("", extension[1:]), isNotPython)...)
		}
	}
	return files
}

func isNotPython(file string) bool { return path.Ext(file) != ".py" }

// named prefers the files in a folder of the given name, so that one skill's SKILL.md does not stand for them all.
func (x Index) named(folder, name string) []string {
	isElsewhere := func(file string) bool { return folderOf(file) != folder }
	inFolder := slices.DeleteFunc(slices.Clone(x.byName[name]), isElsewhere)
	if len(inFolder) == 0 || folder == "" || x.links[folder] {
		return slices.Clone(x.byName[name])
	}
	return inFolder
}

// matching looks in the folder that is named, or else beside the script. Most often a bare *.md is about other files.
func (x Index) matching(script, folder, pattern string) (files []string) {
	if x.links[folder] {
		files = append(files, x.byName[folder]...)
	}
	if folder == "" || x.byFolder[folder] == nil {
		if strings.Trim(pattern, "*?.") == "" {
			return files
		}
		folder = folderOf(script)
	}
	for _, file := range x.byFolder[folder] {
		if _, name := ending(file); Pattern(pattern).Covers(name) {
			files = append(files, file)
		}
	}
	return files
}

// ending returns the last two steps of a path's last word, by which a name with spaces is known too.
func ending(file string) (folder, name string) {
	all := words(file)
	if len(all) == 0 {
		return "", ""
	}
	above, name := path.Split(all[len(all)-1])
	_, folder = path.Split(strings.TrimSuffix(above, "/"))
	// The dash is that of ${NAME:-default}, and the dot ends a sentence.
	return folder, strings.TrimRight(strings.TrimLeft(name, "-"), ".")
}

// folderOf is the name of a file's own folder, or "" at the top.
func folderOf(file string) string {
	_, name := ending(path.Dir(file))
	return name
}

func words(text string) []string {
	text = strings.ToLower(strings.ReplaceAll(text, `\`, "/"))
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-*?$", r)
	})
}
