package inspect

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/markdown"
)

// Import is an @path that has a line of a rules file to itself.
type Import struct {
	markdown.Import
	Ours bool // it is all of playbook's block
}

// Imports lists the imports of a rules file. Other text with an @ in it is no attempt at one.
func Imports(in *harness.Inspection, path string) (imports []Import) {
	text, _ := content.ReadHarnessText(path) // Doctor names a file that cannot be read.
	block, _, _ := in.Block.Get(text)
	for _, found := range markdown.Imports(text) {
		if found.Alone {
			imports = append(imports, Import{found, strings.TrimSpace(block) == markdown.SpellImport(found.Name)})
		}
	}
	return imports
}

// Differs reports whether a file exists, and says something else than the other.
func Differs(path, other string) bool {
	text, _ := content.ReadHarnessText(path)
	otherText, _ := content.ReadHarnessText(other)
	return text != nil && !bytes.Equal(text, otherText)
}

// Ignored reports a file that the harness cannot read, with what follows from that.
func Ignored(in *harness.Inspection, level harness.Level, path string, err error, consequence string) {
	failure := fault.From(err).In(path)
	failure.Err = fmt.Errorf("%w, so %s", failure.Err, consequence)
	in.Report(level, harness.Ignored, failure)
}

// IsLink reports whether path is a symbolic link.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// MarkdownFiles lists the .md files right in dir.
func MarkdownFiles(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), "*.md") // The pattern is sound, and no folder means no files.
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}
