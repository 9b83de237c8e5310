package secrets

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/credential"
	"playbook/internal/fsutil"
)

func (g *guard) trees(cmd *shell.Command, roots []shell.Word, s search) *leak {
	if len(roots) == 0 {
		roots = []shell.Word{{Text: "."}}
	}
	for _, root := range roots {
		for _, path := range cmd.Files(root) {
			if found := g.tree(path, s); found != nil {
				return found
			}
		}
	}
	return nil
}

// tree returns a secret file under root from which the search would print a line.
func (g *guard) tree(root string, s search) (found *leak) {
	if _, err := os.Stat(root); err != nil && isSecretFolder(root) {
		return &leak{source: searchResult, name: root}
	}
	shell.Walk(root, func(path string, entry fs.DirEntry, _ int) bool {
		relative := strings.TrimPrefix(path[len(root):], string(filepath.Separator))
		included := matchesAny(s.include, relative)
		forced := included && s.includeBeatsIgnore
		isHidden := s.skipsHidden && !forced && strings.HasPrefix(entry.Name(), ".")
		if found != nil || s.excludes(relative) || isHidden {
			return false
		}
		isSearched := !entry.IsDir() && (included || len(s.include) == 0)
		leaks := isSearched && g.isSecret(path) && s.printsFrom(path)
		searchesIgnored := forced || !s.skipsIgnored
		if leaks && (searchesIgnored || !isIgnored(path)) {
			found = &leak{source: searchResult, name: path}
		}
		return true
	})
	return found
}

func (g *guard) anyMatch(paths []string, s search) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return g.isSecret(path) && s.printsFrom(path) })
}

func (s search) excludes(path string) bool { return matchesAny(s.exclude, path) }

func matchesAny(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		matchesPath := strings.Contains(glob, "/") && shell.Match(glob, filepath.ToSlash(path))
		return matchesPath || shell.Match(glob, filepath.Base(path))
	})
}

// printsFrom reports whether the search would print a line of a secret file that is not trivial.
func (s search) printsFrom(path string) bool {
	pattern, err := shell.Compile(s.pattern)
	if err != nil { // look-around, say: go by the words in it
		words := regexp.MustCompile(`\w{3,40}`).FindAllString(s.pattern, 100)
		pattern = regexp.MustCompile("(?i)" + strings.Join(words, "|"))
	}
	for line := range strings.Lines(fsutil.ReadStart(path)) {
		line = strings.TrimRight(line, "\r\n")
		if pattern.MatchString(line) != s.inverted && (s.context || !isTrivial(line)) {
			return true
		}
	}
	return false
}

// printsOnlySettings reports whether the search matches lines of a file, and none but the likes of PORT=3000.
func (s search) printsOnlySettings(path string) bool {
	pattern, err := shell.Compile("(?m)" + s.pattern)
	return err == nil && pattern.MatchString(fsutil.ReadStart(path)) && !s.printsFrom(path)
}

// isTrivial reports whether a line of a secret file gives nothing away: a comment, a label, a port or a switch.
func isTrivial(line string) bool {
	name, value, assigns := strings.Cut(line, "=")
	if !assigns {
		isComment := strings.HasPrefix(line, "#") && len(credential.Find(line)) == 0
		return isComment || strings.TrimSpace(line) == "" || strings.HasPrefix(line, "-----")
	}
	value = strings.Trim(value, " \"'")
	isPort := value != "" && len(value) <= 5 && strings.Trim(value, "0123456789") == ""
	isSwitch := shell.Among(value, "true false development production test localhost debug info")
	return (isPort || isSwitch) && !credential.SecretName(name)
}
