package edit

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"playbook/internal/fsutil"
)

const (
	bom   = fsutil.BOM
	begin = "<!-- playbook:begin -->"
	end   = "<!-- playbook:end -->"
)

func setBlock(t failer, block Block, text, body string) string {
	t.Helper()
	out, err := block.Set([]byte(text), body)
	check(t, err)
	got, found, err := block.Get(out)
	if err != nil || !found {
		t.Fatalf("no block in %q: %v", out, err)
	}
	same(t, got, BlockBody(body))
	return string(out)
}

func removeBlock(t failer, block Block, text string) string {
	t.Helper()
	out, err := block.Remove([]byte(text))
	check(t, err)
	return string(out)
}

func blockRoundTrips(t failer, text, body string) {
	t.Helper()
	same(t, BlockBody(BlockBody(body)), BlockBody(body))
	first := setBlock(t, Block{}, text, body)
	same(t, setBlock(t, Block{}, first, body), first)
	same(t, removeBlock(t, Block{}, setBlock(t, Block{}, first, "other")), text)
}

func TestNewBlockGoesAtTheTop(t *testing.T) {
	block := begin + "\nrules\n" + end
	quoted := "```\n" + begin + "\n```\n"
	for text, want := range map[string]string{
		"":                      block + "\n",
		"mine":                  block + "\n\nmine",
		"```\nopen":             block + "\n\n```\nopen",
		quoted:                  block + "\n\n" + quoted,
		bom + "mine\r\n":        bom + strings.ReplaceAll(block, "\n", "\r\n") + "\r\n\r\nmine\r\n",
		"---\na: b\n---\nmine":  "---\na: b\n---\n" + block + "\n\nmine",
		"---\na: b\n---":        "---\na: b\n---\n" + block,
		"---\nno frontmatter\n": block + "\n\n---\nno frontmatter\n",
	} {
		same(t, setBlock(t, Block{}, text, "\nrules  \n\n"), want)
		blockRoundTrips(t, text, "rules")
	}
}

func TestBlockIsFoundAfterAFormatterAndReplacedInPlace(t *testing.T) {
	text := "above\r\n<!--playbook:BEGIN-->  \r\n\r\na \r\nb\r\n\r\n" + end + "\r\nbelow"
	body, _, err := Block{}.Get([]byte(text))
	check(t, err)
	same(t, body, "a\nb")
	same(t, setBlock(t, Block{}, text, "c"), "above\r\n<!--playbook:BEGIN-->  \r\nc\r\n"+end+"\r\nbelow")
	same(t, removeBlock(t, Block{}, text), "above\r\nbelow")
}

func TestBlockBodyStaysText(t *testing.T) {
	for body, want := range map[string]string{
		end:                          "&lt;!-- playbook:end -->",
		"<!-- playbook:begin x -->":  "&lt;!-- playbook:begin x -->",
		"````go\n```\n\n":            "````go\n```\n````",
		"- ```sh\n  ls\n  ```":       "- ```sh\n  ls\n  ```",
		"```inline``` is not fenced": "```inline``` is not fenced",
	} {
		same(t, BlockBody(body), want)
	}
}

func TestDamagedMarkersAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"a\n" + begin + "\nmine\n":               "2:1: " + begin + " has no " + end,
		"a\n\n" + end + "\n":                     "3:1: " + end + " has no " + begin,
		end + "\n" + begin + "\n":                "1:1: " + end + " has no " + begin,
		begin + "\n" + begin + "\n" + end:        "2:1: a second " + begin,
		begin + "\n" + end + "\nmine\n" + end:    "4:1: a second " + end,
		strings.Repeat(begin+"\n"+end+"\n\n", 2): "4:1: a second " + begin,
		"\xff\xfea\x00":                          "UTF-16",
	} {
		_, _, err := Block{}.Get([]byte(text))
		refused(t, err, want)
		_, err = Block{}.Set([]byte(text), "rules")
		refused(t, err, want)
		_, err = Block{}.Remove([]byte(text))
		refused(t, err, want)
	}
}

func TestTwoBlocksComeOutInAnyOrder(t *testing.T) {
	markdown := func(t *rapid.T, more ...string) string {
		lines := append(more, "", "text ", "---", "```", "````go", "~~~", "- ```", "  ```", "```\n"+end+"\n```")
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 0, 6).Draw(t, "lines"), "\n")
	}
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{t: t}
		text := w.pick("", bom) + strings.ReplaceAll(markdown(t), "\n", w.pick("\n", "\r\n"))
		if _, _, err := (Block{}).Get([]byte(text)); err != nil {
			t.Skip("a fence above exposes the quoted marker")
		}
		blocks, edited := []Block{{}, {ID: "work"}}, text
		for _, block := range rapid.Permutation(blocks).Draw(t, "in") {
			edited = setBlock(t, block, edited, markdown(t, begin, end, "<!-- playbook:end work -->"))
		}
		for _, block := range rapid.Permutation(blocks).Draw(t, "out") {
			edited = removeBlock(t, block, edited)
		}
		same(t, edited, text)
	})
}
