package markdown

import (
	"strings"
	"testing"

	"playbook/internal/fsutil"
)

func TestSplitFrontmatter(t *testing.T) {
	for _, c := range []struct {
		text, header, body string
		found              bool
	}{
		{"---\na: b\n---\nbody", "a: b\n", "body", true},
		{fsutil.BOM + "--- \r\na: b\r\n---\t\r\nbody", "a: b\r\n", "body", true},
		{"---\n---", "", "", true},
		{"---\na: b\n...\n", "", "---\na: b\n...\n", false},
		{"\n---\na: b\n---\n", "", "\n---\na: b\n---\n", false},
		{"----\na: b\n---\n", "", "----\na: b\n---\n", false},
		{fsutil.BOM + "---", "", "---", false},
	} {
		header, body, found := SplitFrontmatter([]byte(c.text))
		if string(header) != c.header || string(body) != c.body || found != c.found {
			t.Errorf("%q: got %q, %q, %v", c.text, header, body, found)
		}
	}
}

// A bar shows where the frontmatter ends.
func TestFrontmatterEnd(t *testing.T) {
	for _, marked := range []string{
		"|", "|text", "|---\nopen\n", "---\na: b\n---\n|body", "---\r\na: b\r\n... \r\n|body", "---\n---|", "|---\n---\r",
	} {
		above, below, _ := strings.Cut(marked, "|")
		if got := FrontmatterEnd([]byte(above + below)); got != len(above) {
			t.Errorf("%q: got %d", marked, got)
		}
	}
}

func TestFrontmatterOrProse(t *testing.T) {
	for _, c := range []struct {
		text         string
		has, mayHave bool
	}{
		{"---\n# a comment\n\nname: a\n---\n", true, true},
		{"---\nRead this: it is prose.\n---\n", false, true},
		{"\n " + fsutil.BOM + "---name: a---", false, true},
		{"name: a\n---\n", false, false},
	} {
		if HasFrontmatter([]byte(c.text)) != c.has || MayHaveFrontmatter([]byte(c.text)) != c.mayHave {
			t.Errorf("%q is misjudged", c.text)
		}
	}
}
