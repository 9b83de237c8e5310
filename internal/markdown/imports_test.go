package markdown

import (
	"slices"
	"testing"
)

func TestImports(t *testing.T) {
	for text, want := range map[string][]Import{
		"@a.md\n":                  {{Name: "a.md", End: 5, Alone: true, Line: 1}},
		"See @a.md\n":              {{Name: "a.md", Start: 4, End: 9, Line: 1}},
		"@my\\ file.md\n":          {{Name: "my file.md", End: 12, Alone: true, Line: 1}},
		"---\na: @b\n---\n@a.md\n": {{Name: "a.md", End: 5, Alone: true, Line: 4}},
		"```\n@a.md\n```\n":        {{Name: "a.md", End: 5, Alone: true, Line: 2, Inert: "it is inside a code fence"}},
		"<!--\n@a.md\n-->\n":       {{Name: "a.md", End: 5, Alone: true, Line: 2, Inert: "it is inside a comment"}},
		"`see @a.md`\n":            nil,
		"me@example.com\n":         nil,
	} {
		if got := Imports([]byte(text)); !slices.Equal(got, want) {
			t.Errorf("%q has %+v, want %+v", text, got, want)
		}
	}
}

func TestCanImport(t *testing.T) {
	for path, want := range map[string]bool{
		"~/.local/a-b.md": true, "my rules/ü.md": true, "a_b.md": true,
		"_a_/b.md": false, "a/~b.md": false, "a#b.md": false, "a*b.md": false,
	} {
		if got := CanImport(path); got != want {
			t.Errorf("CanImport(%q) = %v", path, got)
		}
	}
}
