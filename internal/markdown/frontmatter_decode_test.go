package markdown

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"playbook/internal/fault"
)

type skill struct {
	Name    string
	Summary string   `yaml:"description"`
	Tools   []string `yaml:"allowed-tools"`
}

const clean = "---\nname: review\ndescription: Use when a change is ready, to find what would break.\n---\nBody\n"

func TestSavedFormsDecodeAlike(t *testing.T) {
	for _, text := range []string{
		clean,
		"\uFEFF" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "---", "--- \t"),
		strings.Replace(clean, "name:", "\n# note\nmaxTurns: 3\nname:", 1),
	} {
		var got skill
		body, err := DecodeFrontmatter([]byte(text), &got)
		if err != nil || got.Name != "review" || !strings.HasSuffix(got.Summary, "break.") || string(bytes.TrimSpace(body)) != "Body" {
			t.Errorf("%q: got %+v, body %q, %v", text, got, body, err)
		}
	}
}

func TestNothingToDecode(t *testing.T) {
	for text, want := range map[string]string{"": "", "Body\n---\nx: y\n---\n": "Body\n---\nx: y\n---\n", "---\n---": "", "---\n# note\n---\nBody": "Body"} {
		if body, err := DecodeFrontmatter([]byte(text), &skill{}); err != nil || string(body) != want {
			t.Errorf("%q: body %q, %v", text, body, err)
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for _, c := range []struct {
		header string
		line   int
		want   string
	}{
		{"name: x\ndescription: Use when: y\n---", 3, `Quote it: description: "Use when: y"`},
		{"description: Use when:\r\n---", 2, "Quote it"},
		{"name: x\nDescription: y\n---", 3, "lower case"},
		{"NAME: x\n---", 2, "lower case"},
		{"name: x\nname: y\n---", 3, "already defined"},
		{"\nname: [x]\n---", 3, "cannot unmarshal"},
		{"just text\n---", 2, "keys and values"},
		{"name: x\n", 1, "never closed"},
		{"name: " + strings.Repeat("x", maxHeader) + "\n---", 1, "64 KB"},
		{"a: " + strings.Repeat("[", 99) + strings.Repeat("]", 99) + "\n---", 2, "nests deeper"},
		{"a: &a [*a]\n---", 2, "aliases"},
		{bomb + "---", 2, "aliases"},
	} {
		_, err := DecodeFrontmatter([]byte("---\n"+c.header), &skill{})
		if got, ok := errors.AsType[*fault.Error](err); !ok || got.Line != c.line || !strings.Contains(got.Error()+got.Hint, c.want) {
			t.Errorf("%.50q: got %v, want %q on line %d", c.header, err, c.want, c.line)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{clean, "\uFEFF---\r\na: &a [*a]\r\n---", "---\n<<: {name: x}\nb: c: d\n---\n", "---",
		"---\nname: a-1\ndescription: Zoë's [plan], {or} - \"not\" *this* & 日本\nother: true\nnull: Null\n---\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		body, err := DecodeFrontmatter(text, &skill{})
		if known, ok := errors.AsType[*fault.Error](err); err != nil && (!ok || known.Line < 1 || known.Hint == "") {
			t.Fatalf("error without a line or a hint: %v", err)
		}
		if header, _, _ := SplitFrontmatter(text); plainPairs(header) != nil {
			var quick, full any
			top, err := parse(header)
			if err != nil || (top.Decode(&full) == nil) != (plainPairs(header).Decode(&quick) == nil) || !reflect.DeepEqual(quick, full) {
				t.Fatalf("%q: read as %v, but YAML gives %v, %v", header, quick, full, err)
			}
		}
		if !bytes.HasSuffix(text, body) {
			t.Fatalf("the body %q is not the end of the text", body)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	text := []byte(clean)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := DecodeFrontmatter(text, &skill{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestNoBreakSpaceBesideAKeyIsNamed(t *testing.T) {
	for header, refused := range map[string]bool{
		"description:\u00a0Text: more":  true,
		"description\u00a0: Text":       true,
		"description: Text\u00a0: more": false,
		"description: >\n  a:\u00a0b":   false,
	} {
		_, err := DecodeFrontmatter([]byte("---\nname: a\n"+header+"\n---\n"), &skill{})
		if named := err != nil && strings.Contains(err.Error(), "3: a no-break space"); named != refused {
			t.Errorf("%q: %v", header, err)
		}
	}
}
