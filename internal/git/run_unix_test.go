//go:build unix

package git

import (
	"os"
	"path/filepath"
	"testing"
)

func TestStatusWaitsForTheListOfFilters(t *testing.T) {
	dir := scratch(t)
	standIn := filepath.Join(dir, "git")
	write(t, standIn, "#!/bin/sh\n[ \"$1\" = config ] && exit 128\necho ran\n")
	if err := os.Chmod(standIn, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if out, err := Run(dir, "status"); err == nil || out != "" {
		t.Errorf("status ran with filters unknown: %q, %v", out, err)
	}
}
