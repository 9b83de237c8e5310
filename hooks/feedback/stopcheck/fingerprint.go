package stopcheck

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/git"
)

const (
	maxHashedFile  = 4 << 20
	maxHashedTotal = 64 << 20
)

// fingerprint sums up the content of a working tree, and tells whether that differs from the last commit.
// Each file counts by its blob ID, so staging and committing change nothing. The sum is "" when git fails.
func fingerprint(root string) (sum string, dirty bool) {
	index, indexErr := git.Run(root, "ls-files", "-z", "--stage")
	status, statusErr := git.Run(root, "status", "-z", "--porcelain", "--no-renames", "--untracked-files=all")
	if indexErr != nil || statusErr != nil {
		return "", false
	}
	ids := map[string]string{}
	for entry := range strings.SplitSeq(index, "\x00") {
		if head, name, ok := strings.Cut(entry, "\t"); ok { // "MODE ID STAGE\tNAME"
			ids[name] = strings.Fields(head)[1]
		}
	}
	budget := int64(maxHashedTotal)
	for entry := range strings.SplitSeq(status, "\x00") {
		if len(entry) < 4 { // "XY NAME"
			continue
		}
		dirty = true
		name := entry[3:]
		differsFromIndex := entry[1] != ' '
		if differsFromIndex {
			ids[name] = contentID(filepath.Join(root, name), &budget)
		}
	}
	total := sha1.New()
	for _, name := range slices.Sorted(maps.Keys(ids)) {
		if ids[name] != "" {
			fmt.Fprintf(total, "%s\x00%s\x00", name, ids[name])
		}
	}
	return fmt.Sprintf("%x", total.Sum(nil)), dirty
}

// contentID hashes a file as a blob, without storing it. For a large or special file, it takes the size and time.
// It is "" for a file that is gone.
func contentID(path string, budget *int64) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	if info.Mode().IsRegular() && info.Size() <= min(maxHashedFile, *budget) {
		if content, err := os.ReadFile(path); err == nil {
			*budget -= info.Size()
			blob := fmt.Appendf(nil, "blob %d\x00%s", len(content), content)
			return fmt.Sprintf("%x", sha1.Sum(blob))
		}
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
