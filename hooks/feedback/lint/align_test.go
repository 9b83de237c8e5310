package lint

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAlignKeepsALongestCommonSubsequence(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n"}), 0, 20)
	rapid.Check(t, func(t *rapid.T) {
		before := lines.Draw(t, "before")
		after := lines.Draw(t, "after")
		kept := align(strings.Join(before, ""), strings.Join(after, "")).kept
		previous := pair{-1, -1}
		for _, p := range kept {
			if p.before <= previous.before || p.after <= previous.after || before[p.before] != after[p.after] {
				t.Fatalf("%v is no common subsequence", kept)
			}
			previous = p
		}
		if want := longestCommon(before, after); len(kept) != want {
			t.Fatalf("kept %d lines, want %d", len(kept), want)
		}
	})
}

// go-udiff's lcs.DiffLines fails this test, which is why the package has an algorithm of its own.
func TestAlignKeepsTheLinesBetweenTwoLongInsertions(t *testing.T) {
	functions := func(prefix string) (text string) {
		for i := range 40 {
			text += fmt.Sprintf("func %s%d() {\n\treturn\n}\n\n", prefix, i)
		}
		return text
	}
	before := functions("old")
	after := functions("above") + before + functions("below")
	if kept, want := len(align(before, after).kept), len(splitLines(before)); kept != want {
		t.Errorf("kept %d lines, want %d", kept, want)
	}
}

func longestCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, line := range a {
		next := make([]int, len(b)+1)
		for j := range b {
			next[j+1] = max(next[j], row[j+1])
			if line == b[j] {
				next[j+1] = row[j] + 1
			}
		}
		row = next
	}
	return row[len(b)]
}
