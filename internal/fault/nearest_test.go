package fault

import "testing"

func TestNearest(t *testing.T) {
	for name, want := range map[string]string{"gti": "git", "SECRET": "secrets", "file_size": "file-size"} {
		if got := Nearest(name, []string{"git", "secrets", "file-size", "lint"}); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
