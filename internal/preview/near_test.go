package preview

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"playbook/internal/fsutil"
)

func TestLargeFileGivesTheSameDiffAsMaskingItWhole(t *testing.T) {
	var filler strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&filler, "  \"token%d\": \"hunter%d\",\n", i, i)
	}
	long := `  "password": "` + strings.Repeat("x", 2*reach) + "\",\n"
	old := "{\n" + filler.String() + long + "  \"a\": 1,\n" + filler.String() + "}"
	now := strings.NewReplacer("{\n", "{\n  \"new\": 1,\n", `"a": 1`, `"a": 2`).Replace(old) + "\n"
	got := Nodes("f", fsutil.NewFile([]byte(old), 0o600), fsutil.NewFile([]byte(now), 0o600))[0].Diff
	if want := udiff.Unified("f", "f", Mask(old), Mask(now)); got != want {
		t.Errorf("got\n%.2000s\nwant\n%.2000s", got, want)
	}
	if near, _ := nearChanges(old, now); len(near) > len(old)*3/4 {
		t.Errorf("%d of %d bytes are left to mask", len(near), len(old))
	}
}
