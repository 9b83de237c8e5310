package secrets

import (
	"os"
	"path/filepath"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/credential"
)

// files returns the first leak among the files that the words name.
func (g *guard) files(cmd *shell.Command, words ...shell.Word) *leak {
	for _, word := range words {
		if found := g.named(cmd, word); found != nil {
			return found
		}
	}
	return nil
}

// named returns the leak that reading the file which one word names would be.
func (g *guard) named(cmd *shell.Command, word shell.Word) *leak {
	if word.Pipe {
		return g.from(word.From)
	}
	if word.Is("- /dev/stdin") {
		return g.stdin(cmd)
	}
	if word.Text == shell.Unknown && len(word.Vars) == 1 && namesSecretFile(word.Vars[0]) {
		return &leak{source: secretFile, name: "$" + word.Vars[0]}
	}
	if lister := shell.Origin(word.From); word.Text == shell.Unknown && g.matched[lister] != nil {
		return g.matched[lister]
	}
	paths := cmd.Files(word)
	if len(paths) == 0 {
		paths = guesses(cmd, word)
	}
	if cmd.MeantDir != "" && word.Known() {
		paths = append(paths, filepath.Join(cmd.MeantDir, word.Text))
	}
	for _, path := range paths {
		if found := g.file(path); found != nil {
			return found
		}
	}
	return nil
}

// guesses returns what a word may name when the disk has no answer: the folder is unknown, remote, or made later.
func guesses(cmd *shell.Command, word shell.Word) (paths []string) {
	patterns := []string{word.Text}
	lister := shell.Origin(word.From)
	if word.Text == shell.Unknown && lister != nil && lister.Is("find") {
		find := lister.Find()
		patterns = find.Names
		for _, root := range find.Roots {
			if len(find.Names) == 0 {
				patterns = append(patterns, root+"/*")
			}
		}
	} else if !word.Glob {
		return patterns
	}
	for _, pattern := range patterns {
		dir, name := filepath.Split(pattern)
		paths = append(paths, dir+strings.TrimSuffix(name, "*"), pattern)
		for _, usual := range [...]string{".env", "credentials", "config", "config.json", "hosts.yml"} {
			if shell.MatchName(name, usual) {
				paths = append(paths, filepath.Join(cmd.Dir, dir, usual))
			}
		}
	}
	return paths
}

// bundle is files for programs that also take whole folders.
func (g *guard) bundle(cmd *shell.Command, words ...shell.Word) *leak {
	for _, word := range words {
		if isSecretFolder(word.Text) {
			return &leak{source: secretFile, name: word.Text}
		}
		// The whole project is sent too often to ask each time, and an exclusion shows that the agent took care.
		path := cmd.Path(word)
		isExempt := path == cmd.Dir || cmd.Is("cp mv ln install")
		if isExempt || !isFolder(path) || cmd.HasArgs("--exclude*") {
			continue
		}
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if found := g.file(filepath.Join(path, entry.Name())); found != nil {
				return found
			}
		}
	}
	return g.files(cmd, words...)
}

// input returns the secret in a filter's files, or with none in its standard input.
func (g *guard) input(cmd *shell.Command, files []shell.Word) *leak {
	if len(files) == 0 {
		return g.stdin(cmd)
	}
	return g.files(cmd, files...)
}

func (g *guard) stdin(cmd *shell.Command) *leak {
	switch in := cmd.In; {
	case in.File != nil && !in.File.Is("- /dev/stdin"):
		return g.named(cmd, *in.File)
	case in.Text != nil:
		return g.values(*in.Text)
	}
	return g.from(cmd.In.From)
}

func (g *guard) from(commands []*shell.Command) *leak {
	for _, cmd := range commands {
		if found := g.emitted[cmd]; found != nil {
			return found
		}
	}
	return nil
}

// values returns the secret that the words themselves hold.
func (g *guard) values(words ...shell.Word) *leak {
	for _, word := range words {
		if found := g.from(word.From); found != nil && !word.Pipe {
			return found
		}
		if found := variables(word.Vars...); found != nil {
			return found
		}
	}
	return nil
}

// variables returns the first secret among variables of these names, where "*" stands for all of them.
func variables(names ...string) *leak {
	for _, name := range names {
		if name == "*" {
			return &leak{source: environment}
		}
		// Scripts use these in lower case for pieces of parsed text.
		if credential.SecretName(name) && !shell.Among(name, "token tok") {
			return &leak{source: variable, name: name, single: true}
		}
	}
	return nil
}
