package source

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// errSHA256 marks a remote that the cache cannot hold: go-git reads one kind of object id, chosen when it is built.
var errSHA256 = errors.New("its object ids are SHA-256, and playbook fetches only SHA-1 repos")

// saysSHA256 knows the failure in git's words, and in the capabilities of a server that go-git could not follow.
func saysSHA256(err error) bool {
	return containsAny(err.Error(), "mismatched algorithms", "object-format=sha256")
}

// isSHA256 reads the format of a repo on this machine.
func isSHA256(gitDir string) bool {
	text, _ := os.ReadFile(filepath.Join(gitDir, "config")) // Without one, it is SHA-1.
	settings := config.New()
	if config.NewDecoder(bytes.NewReader(text)).Decode(settings) != nil {
		return false
	}
	return strings.EqualFold(settings.Section("extensions").Option("objectformat"), "sha256")
}
