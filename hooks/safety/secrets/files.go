package secrets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/credential"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// file returns the leak that reading path would be, following a link.
func (g *guard) file(path string) *leak {
	if copied := g.copies[path]; copied != nil {
		return copied
	}
	if g.isSecret(path) {
		return &leak{source: secretFile, name: path}
	}
	if _, err := os.Readlink(path); err == nil && g.isSecret(fsutil.Real(path)) {
		return &leak{source: secretFile, name: path}
	}
	return nil
}

// mayHoldSecrets goes by the name alone.
func (g *guard) mayHoldSecrets(path string) bool {
	isKnown := credential.SecretPath(path) || g.isHarnessStore(path)
	return (isKnown || g.listed(g.call.Policy.Guards.Secrets.Paths, path)) && !g.isAllowed(path)
}

func (g *guard) isHarnessStore(path string) bool {
	return slices.ContainsFunc(g.call.AllControls(), func(harness hooks.Controls) bool {
		return harness.HoldsSecrets != nil && harness.HoldsSecrets(g.call, path)
	})
}

func (g *guard) isAllowed(path string) bool {
	return g.listed(g.call.Policy.Guards.Secrets.Allow, path)
}

// isSecret also looks inside the kinds of file that are as often harmless.
func (g *guard) isSecret(path string) bool {
	if isSettingsFile(path) && !g.isAllowed(path) && assignsSecret(fsutil.ReadStart(path)) {
		return true
	}
	if !g.mayHoldSecrets(path) {
		return false
	}
	if g.listed(g.call.Policy.Guards.Secrets.Paths, path) {
		return true
	}
	info, err := os.Stat(path)
	name := filepath.Base(path)
	switch {
	case err != nil:
		return name != ".npmrc" && name != ".envrc" || filepath.Dir(path) == g.call.Home
	case info.IsDir():
		return false // a virtualenv named .env, say
	case filepath.Ext(name) == ".pem":
		return strings.Contains(fsutil.ReadStart(path), "PRIVATE KEY")
	case name == ".npmrc" || name == ".envrc":
		return assignsSecret(fsutil.ReadStart(path))
	}
	return true
}

// isSettingsFile reports whether a file holds settings, and a credential only sometimes.
func isSettingsFile(path string) bool {
	name := filepath.Base(path)
	return shell.Among(filepath.Base(filepath.Dir(path))+"/"+name, ".m2/settings.xml .gradle/gradle.properties .aws/config .bundle/config") || shell.Match("*.tfvars", name)
}

// namesSecretFile reports whether a variable of this name holds the path of a secret file.
func namesSecretFile(variable string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(variable, "_FILE"), "_PATH")
	return shell.Among(variable, "KUBECONFIG GOOGLE_APPLICATION_CREDENTIALS SSH_KEY SSH_KEY_PATH SSH_KEY_FILE KEY_FILE") ||
		stem != variable && stem == strings.ToUpper(stem) && credential.SecretName(stem)
}

// assignsSecret reports whether a settings file gives a literal value to a secret's name.
func assignsSecret(text string) bool {
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.Replace(line, "<password>", "password=", 1), "=")
		name = strings.TrimSpace(name)
		name, value = name[strings.LastIndexAny(name, ": ")+1:], strings.Trim(value, " \r\n\"'")
		if value != "" && value[0] != '$' && !strings.HasPrefix(line, "#") && (credential.SecretName(name) || name == "_auth") {
			return true
		}
	}
	return len(credential.Find(text)) > 0
}

// listed reports whether path, or a folder around it, matches one of the team's patterns.
func (g *guard) listed(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(pattern, "/"), "./"), "**/")
		if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
			pattern = filepath.ToSlash(g.call.Home) + "/" + rest
		}
		// Each element is matched on its own, so that "secret*" does not take in a project under /secret-plans/.
		wanted, parts := strings.Split(pattern, "/"), strings.Split(filepath.ToSlash(path), "/")
		start := 0
		if found, ok := git.Find(g.call.Dir); ok && wanted[0] != "" && fsutil.Contains(found.Root, path) {
			start = strings.Count(filepath.ToSlash(found.Root), "/") + 1
		}
		for i := start; i < len(parts) && pattern != ""; i++ {
			if matchParts(wanted, parts[i:]) {
				return true
			}
		}
		return false
	})
}

func matchParts(wanted, parts []string) bool {
	switch {
	case len(wanted) == 0:
		return true
	case len(parts) == 0:
		return false
	case wanted[0] == "**":
		return matchParts(wanted[1:], parts) || matchParts(wanted, parts[1:])
	}
	return shell.Match(wanted[0], parts[0]) && matchParts(wanted[1:], parts[1:])
}

// files returns the first leak among the files that the words name.
func (g *guard) files(cmd *shell.Command, words ...shell.Word) *leak {
	for _, word := range words {
		if found := g.named(cmd, word); found != nil {
			return found
		}
	}
	return nil
}

func (g *guard) named(cmd *shell.Command, word shell.Word) *leak {
	if word.Pipe {
		return g.from(word.From)
	}
	if word.Text == "-" || word.Text == "/dev/stdin" {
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
	if lister := shell.Origin(word.From); word.Text == shell.Unknown && lister != nil && lister.Is("find") {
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
		if path := cmd.Path(word); path != "" && path != cmd.Dir && isFolder(path) && !cmd.Is("cp mv ln install") && !cmd.HasArgs("--exclude*") {
			entries, _ := os.ReadDir(path)
			for _, entry := range entries {
				if found := g.file(filepath.Join(path, entry.Name())); found != nil {
					return found
				}
			}
		}
	}
	return g.files(cmd, words...)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isSecretFolder(path string) bool {
	return shell.Among(filepath.Base(path), ".ssh .aws .gnupg .kube")
}
