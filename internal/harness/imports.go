package harness

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// Import is an @path in a rules file.
type Import struct {
	Name  string // as written, less its escapes
	Line  int
	Alone bool   // nothing else is on its line
	Inert string // why Markdown keeps it from loading, or ""
}

var importWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]*`|(?:^|\\s)@((?:\\\\ |\\S)+)") })

// Imports lists the imports of a rules file with LF endings, apart from those in frontmatter and code spans.
func Imports(text []byte) (imports []Import) {
	_, body, _ := markdown.SplitFrontmatter(text)
	number := strings.Count(string(text[:len(text)-len(body)]), "\n")
	var blocks markdown.Scanner
	for line := range strings.Lines(string(body)) {
		number++
		inert := whyInert(blocks.Next(line))
		if !strings.Contains(line, "@") {
			continue
		}
		for _, match := range importWord().FindAllStringSubmatch(line, -1) {
			if match[1] != "" {
				imports = append(imports, Import{strings.ReplaceAll(match[1], `\ `, " "), number, strings.TrimSpace(line) == "@"+match[1], inert})
			}
		}
	}
	return imports
}

// whyInert says what keeps a kind of line from being read as text.
func whyInert(kind markdown.Kind) string {
	switch kind {
	case markdown.HTML:
		return "it follows an HTML tag with no blank line between"
	case markdown.Comment:
		return "it is inside a comment"
	case markdown.Indented:
		return "it is indented as code"
	case markdown.Fenced:
		return "it is inside a code fence"
	}
	return ""
}

// Path is the file that the import names, when it stands in the file from.
func (i Import) Path(from, home string) string {
	if rest, inHome := strings.CutPrefix(i.Name, "~/"); inHome {
		return filepath.Join(home, rest)
	} else if filepath.IsAbs(i.Name) {
		return i.Name
	}
	return filepath.Join(filepath.Dir(fsutil.Real(from)), i.Name)
}

// loaded lists the resolved paths of a rules file that holds text, and of its imports.
func loaded(path string, text []byte, home string) []string {
	files := []string{fsutil.Real(path)}
	for _, found := range Imports(text) {
		if found.Inert == "" {
			files = append(files, fsutil.Real(found.Path(path, home)))
		}
	}
	return files
}
