package markdown

import (
	"strings"
	"testing"
)

// Each line of a case starts with a letter for its kind and a bar.
func TestScanner(t *testing.T) {
	letters := map[Kind]string{Blank: "B", Prose: "P", Fenced: "F", Indented: "I", HTML: "H", Comment: "C"}
	for name, lines := range map[string][]string{
		"a fence":                      {"P|text", "F|```go", "F|~~~", "F|", "F|````", "P|text"},
		"a longer fence":               {"F|````", "F|```", "F|````", "P|text"},
		"a span is no fence":           {"P|```a``` b", "P|text"},
		"a fence on an item's line":    {"F|- ```", "F|  code", "F|  ```", "P|text"},
		"a fence in a nested item":     {"P|10. a", "F|    - ~~~", "F|      code", "F|      ~~~", "P|    text"},
		"an item ends its fence":       {"F|- ```", "F|  code", "P|- text"},
		"a quote ends its fence":       {"F|> ```", "F|> code", "P|text"},
		"a tab indents":                {"P|- a", "B|", "F|\t```", "F|\tcode", "F|\t```", "P|text"},
		"an indented fence is code":    {"I|    ```", "B|", "P|text"},
		"a paragraph goes on":          {"P|> a", "P|    b", "B|", "I|    c"},
		"a heading is no paragraph":    {"P|# a", "I|    b"},
		"a rule is no item":            {"P|- - -", "I|    b"},
		"HTML ends at a blank line":    {"H|<example>", "H|```", "B|", "P|text"},
		"a tag within a paragraph":     {"P|text", "P|<example>", "H|<div>text"},
		"a comment ends at its marker": {"C|<!-- a", "C|", "C|```", "C|b -->", "P|text"},
	} {
		var scanner Scanner
		for _, line := range lines {
			want, text, _ := strings.Cut(line, "|")
			if got := letters[scanner.Next(text)]; got != want {
				t.Errorf("%s: %q is %s, want %s", name, text, got, want)
			}
		}
	}
}

func TestCloser(t *testing.T) {
	for line, want := range map[string]string{"text": "", "~~~~sh": "~~~~", "> 1. ```": ">    ```"} {
		var scanner Scanner
		scanner.Next(line)
		if got := scanner.Closer(); got != want {
			t.Errorf("%q is closed by %q, want %q", line, got, want)
		}
	}
}

func TestDeepNestingCountsAsProse(t *testing.T) {
	var scanner Scanner
	if kind := scanner.Next(strings.Repeat("- ", 1<<20) + "```"); kind != Prose {
		t.Errorf("got kind %d, want prose", kind)
	}
}

// FuzzCloser checks that the closing line really ends whatever fence a text leaves open.
func FuzzCloser(f *testing.F) {
	f.Add("> 1. ```\n>    code")
	f.Add("- a\n\n\t~~~~\n`b")
	f.Fuzz(func(t *testing.T, text string) {
		var scanner Scanner
		var fences Fences
		var spans Spans
		for line := range strings.Lines(text) {
			scanner.Next(line)
			fences.Next(line)
			spans.Next(line)
		}
		scanner.Next(scanner.Closer())
		if closer := scanner.Closer(); closer != "" {
			t.Errorf("%q is still open", closer)
		}
	})
}
