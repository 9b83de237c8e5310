package markdown

import (
	"path/filepath"
	"strings"
	"unicode"

	"playbook/internal/fsutil"
	"playbook/internal/lazy"
)

// Import is an @path in a rules file, which a harness replaces with the text of that file.
type Import struct {
	Name       string // the path as written, less its escapes
	Start, End int    // where it stands in its line, with the @
	Alone      bool   // nothing else is on its line
	Line       int
	Inert      string // why Markdown keeps it from loading, or ""
}

// importWord matches a code span, which is passed over, or an @path.
var importWord = lazy.Pattern("`[^`]*`|" + `(?:^|\s)(@(?:\\ |\S)+)`)

// Imports lists the imports of a rules file with LF endings, apart from those in frontmatter and code spans.
func Imports(text []byte) (imports []Import) {
	_, body, _ := SplitFrontmatter(text)
	number := strings.Count(string(text[:len(text)-len(body)]), "\n")
	var blocks Scanner
	for line := range strings.Lines(string(body)) {
		number++
		kind := blocks.Next(line)
		for _, found := range ImportsIn(line) {
			found.Line = number
			found.Inert = whyInert(kind)
			imports = append(imports, found)
		}
	}
	return imports
}

// ImportsIn lists the imports on one line of prose.
func ImportsIn(line string) (imports []Import) {
	if !strings.Contains(line, "@") {
		return nil
	}
	for _, match := range importWord().FindAllStringSubmatchIndex(line, -1) {
		found := Import{Start: match[2], End: match[3]}
		if found.Start < 0 {
			continue // a code span
		}
		written := line[found.Start:found.End]
		found.Name = strings.ReplaceAll(written[len("@"):], `\ `, " ")
		found.Alone = strings.TrimSpace(line) == written
		imports = append(imports, found)
	}
	return imports
}

// whyInert says what keeps a kind of line from being read as text.
func whyInert(kind Kind) string {
	switch kind {
	case HTML:
		return "it follows an HTML tag with no blank line between"
	case Comment:
		return "it is inside a comment"
	case Indented:
		return "it is indented as code"
	case Fenced:
		return "it is inside a code fence"
	}
	return ""
}

// Path is the file that the import names, when it stands in the file from.
func (i Import) Path(from, home string) string {
	if rest, inHome := strings.CutPrefix(i.Name, "~/"); inHome {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(i.Name) {
		return i.Name
	}
	return filepath.Join(filepath.Dir(fsutil.Real(from)), i.Name)
}

// SpellImport writes a path as an import.
func SpellImport(path string) string { return "@" + strings.ReplaceAll(path, " ", `\ `) }

// CanImport reports whether an import of a path survives being read as Markdown.
func CanImport(path string) bool {
	runes := []rune(path)
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && unicode.In(runes[i], unicode.Letter, unicode.Digit, unicode.Mark)
	}
	for i, r := range runes {
		switch {
		case isWord(i), strings.ContainsRune("./- ", r):
		case r == '~' && i == 0:
		case r == '_' && isWord(i-1) && isWord(i+1): // Elsewhere it starts emphasis.
		default:
			return false
		}
	}
	return true
}
