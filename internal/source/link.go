package source

import (
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"playbook/internal/fault"
)

const maxLinkHops = 40

// followLink resolves a link step by step, as the system would, and refuses one that leaves the repo.
// targetOf gives "" for a path that is no link.
func followLink(link string, targetOf func(path string) string) (string, error) {
	leaves := fault.New("the symlink %q leads out of the repo", link).Try(fixUpstream)
	at, ahead := ".", strings.Split(link, "/")
	for hops := 0; len(ahead) > 0; {
		next := path.Join(at, ahead[0])
		if ahead = ahead[1:]; next == ".." {
			return "", leaves
		}
		target := targetOf(next)
		if target == "" {
			at = next
			continue
		}
		if hops++; hops > maxLinkHops {
			return "", fault.New("the symlink %q is a loop, or a chain of more than %d", link, maxLinkHops).Try(fixUpstream)
		}
		if path.IsAbs(target) || filepath.VolumeName(target) != "" {
			return "", leaves
		}
		ahead = append(strings.Split(target, "/"), ahead...)
	}
	return at, nil
}

func linkTargets(entries iter.Seq[entry]) map[string]string {
	targets := map[string]string{}
	for e := range entries {
		if e.mode == filemode.Symlink {
			target, _ := e.read() // the export refuses an unreadable link
			targets[e.path] = string(target)
		}
	}
	return targets
}

// disguisedFiles returns a test for the files that a link exposes as something other than Markdown,
// as when playbook.toml links to notes.md, or hooks to docs.
func disguisedFiles(files map[string]entry) func(file string) bool {
	exact, folded := linkTargets(maps.Values(files)), map[string]string{}
	for link, target := range exact {
		folded[strings.ToLower(link)] = target
	}
	exposed := map[string]bool{}
	for link := range exact {
		for _, targetOf := range []func(string) string{
			func(path string) string { return exact[path] },
			func(path string) string { return folded[strings.ToLower(path)] },
		} {
			if target, err := followLink(link, targetOf); err == nil && (topFolder(link) == "hooks" || !isMarkdown(link) && isMarkdown(target)) {
				exposed[strings.ToLower(target)] = true
			}
		}
	}
	return func(file string) bool {
		for file = strings.ToLower(file); file != "." && !exposed[file]; {
			file = path.Dir(file)
		}
		return exposed[file]
	}
}

// StaysInside reports whether a snapshot would take the link at a path in the folder dir.
func StaysInside(dir, link string) bool {
	_, err := followLink(link, func(path string) string {
		target, _ := os.Readlink(filepath.Join(dir, path))
		return filepath.ToSlash(target)
	})
	return err == nil
}
