package applypatch

import (
	"reflect"
	"strings"
	"testing"

	"playbook/hooks"
	"playbook/hooks/shell"
)

const patch = `*** Begin Patch
  *** Add File: empty.txt
*** Update File: /abs/a b.md
@@ def f():
 *** Add File: only context

-old
+new
@@
+more
*** End of File
*** End Patch
+not part of it
`

var edits = []hooks.FileEdit{
	{Path: "/p/sub/empty.txt", Whole: true, Hunks: []hooks.Hunk{{}}},
	{Path: "/abs/a b.md", Hunks: []hooks.Hunk{{Old: "*** Add File: only context\n\nold\n", New: "*** Add File: only context\n\nnew\n"}, {New: "more\n"}}},
}

func TestParse(t *testing.T) {
	for _, text := range []string{patch, strings.ReplaceAll(patch, "\n", "\r\n")} {
		if got := Parse(text, "/p/sub"); !reflect.DeepEqual(got, edits) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestInCommand(t *testing.T) {
	for command, want := range map[string][]hooks.FileEdit{
		"cd sub && apply_patch <<'EOF' && make\n" + patch + "EOF\n": edits,
		"cd sub && cat <<'EOF' | apply_patch\n" + patch + "EOF\n":   edits,
		"cd sub && apply_patch '" + patch + "'":                     edits,
		"cat > apply_patch.md <<'EOF'\n" + patch + "EOF\n":          nil,
	} {
		if got := InCommand(command, shell.Context{Dir: "/p"}); !reflect.DeepEqual(got, want) {
			t.Errorf("%.40q: got %+v", command, got)
		}
	}
}
