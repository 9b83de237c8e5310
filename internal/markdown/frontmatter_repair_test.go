package markdown

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
)

func TestLooseHeadersAreRead(t *testing.T) {
	for _, c := range []struct {
		header, description string
		strictness          Strictness
	}{
		{"description: Plain", "Plain", Strict},
		{"description: Use when: tests pass", "Use when: tests pass", Unquoted},
		{`description: Zoë says: "a\b" #1`, `Zoë says: "a\b" #1`, Unquoted},
		{"description: Plain\nargument-hint: [a] [b]", "Plain", Unquoted},
		{"description: **Always** use", "**Always** use", Unquoted},
		{"description: Use when:", "Use when:", Loose},
		{"description: [to do]", "[to do]", Loose},
		{"description: 'It's so'", "It's so", Loose},
		{"description:Close", "Close", Loose},
		{"description: Use\n  when: asked", "Use when: asked", Loose},
		{"description: One\ndescription: Two", "Two", Loose},
		{"description: |\n  One\n  two\nargument-hint: [a] [b]", "One\ntwo\n", Loose},
		{"description: Plain\nmetadata:\n\ta:\n\t\tb: c: d", "Plain", Loose},
	} {
		text := "---\nname: a\n" + c.header + "\nallowed-tools:\n- Read\n---\nBody: kept\n"
		want := skill{Name: "a", Summary: c.description, Tools: []string{"Read"}}
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			var got skill
			body, strictness, err := DecodeFrontmatterLoosely([]byte(saved), &got)
			if err != nil || !reflect.DeepEqual(got, want) || strictness != c.strictness {
				t.Errorf("%q: got %+v, strictness %d, %v", saved, got, strictness, err)
			}
			if string(bytes.TrimSpace(body)) != "Body: kept" {
				t.Errorf("%q: the body is %q", saved, body)
			}
		}
	}
}

func TestHeadersPastRepairKeepTheirLine(t *testing.T) {
	for header, want := range map[string]string{
		"description: Examples:\n\n<example>\nuser: a": "4: this line of the frontmatter is neither a key nor indented",
		"name: a\nDescription: b":                      "3:1: the key \"Description\" must be in lower case",
		"a: &a [Read]\nallowed-tools: *a\nb: c: d":     "4: the value of \"b\" holds a colon",
		"allowed-tools:\n  - Read\n - Grep":            "invalid frontmatter",
	} {
		_, _, err := DecodeFrontmatterLoosely([]byte("---\n"+header+"\n---\n"), &skill{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", header, err, want)
		}
	}
}

func TestRenameKeepsTheRest(t *testing.T) {
	got := SetName([]byte("---\ndescription: >\n  name: b\nname: plan\n---\nname: c\n"), "custom-plan")
	if want := "---\nname: \"custom-plan\"\ndescription: >\n  name: b\n---\nname: c\n"; string(got) != want {
		t.Errorf("got %q", got)
	}
}

func FuzzRepair(f *testing.F) {
	for _, seed := range []string{"description: a: b", "a:\n\tb: [c] d\na: 'e'f'", "name: [a]\n  b\n# c\n- d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, header string) {
		text := []byte("---\n" + header + "\n---\nBody\n")
		repaired, strictness := RepairFrontmatter(text)
		if strictness == Strict {
			if !bytes.Equal(repaired, text) {
				t.Fatalf("%q became %q without a word", text, repaired)
			}
			return
		}
		_, want, _ := SplitFrontmatter(text)
		body, err := DecodeFrontmatter(repaired, &struct{}{})
		if err != nil || !bytes.Equal(body, want) {
			t.Fatalf("%q became %q: %v", text, repaired, err)
		}
	})
}
