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
	at := "."
	ahead := strings.Split(link, "/")
	hops := 0
	for len(ahead) > 0 {
		next := path.Join(at, ahead[0])
		ahead = ahead[1:]
		if next == ".." {
			return "", leaves
		}
		target := targetOf(next)
		if target == "" {
			at = next
			continue
		}
		hops++
		if hops > maxLinkHops {
			return "", fault.New("the symlink %q is a loop, or a chain of more than %d", link, maxLinkHops).
				Try(fixUpstream)
		}
		if path.IsAbs(target) || filepath.VolumeName(target) != "" {
			return "", leaves
		}
		ahead = append(strings.Split(target, "/"), ahead...)
	}
	return at, nil
}

// linksOnDisk makes a targetOf for followLink.
func linksOnDisk(readlink func(path string) (string, error)) func(path string) string {
	return func(path string) string {
		target, _ := readlink(path) // It fails for what is no link.
		return filepath.ToSlash(target)
	}
}

// linkTargets gives each link's target by its path.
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
	exact := linkTargets(maps.Values(files))
	folded := map[string]string{}
	for link, target := range exact {
		folded[strings.ToLower(link)] = target
	}
	// Letter case counts on some disks and not on others, so each link is followed both ways.
	ways := []func(string) string{
		func(path string) string { return exact[path] },
		func(path string) string { return folded[strings.ToLower(path)] },
	}
	exposed := map[string]bool{}
	for link := range exact {
		for _, targetOf := range ways {
			target, err := followLink(link, targetOf)
			disguises := topFolder(link) == "hooks" || !isMarkdown(link) && isMarkdown(target)
			if err == nil && disguises {
				exposed[strings.ToLower(target)] = true
			}
		}
	}
	return func(file string) bool {
		file = strings.ToLower(file)
		for file != "." && !exposed[file] {
			file = path.Dir(file)
		}
		return exposed[file]
	}
}

// StaysInside reports whether a snapshot would take the link at a path in the folder dir.
func StaysInside(dir, link string) bool {
	readlink := func(path string) (string, error) { return os.Readlink(filepath.Join(dir, path)) }
	_, err := followLink(link, linksOnDisk(readlink))
	return err == nil
}
