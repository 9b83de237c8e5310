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
	_, notLink := os.Readlink(path)
	if g.isSecret(path) || notLink == nil && g.isSecret(fsutil.Real(path)) {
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
	withFolder := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
	return filepath.Ext(path) == ".tfvars" ||
		shell.Among(withFolder, ".m2/settings.xml .gradle/gradle.properties .aws/config .bundle/config")
}

// namesSecretFile reports whether a variable of this name holds the path of a secret file.
func namesSecretFile(variable string) bool {
	if shell.Among(variable, "KUBECONFIG GOOGLE_APPLICATION_CREDENTIALS SSH_KEY SSH_KEY_PATH SSH_KEY_FILE KEY_FILE") {
		return true
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(variable, "_FILE"), "_PATH")
	return stem != variable && isUpper(stem) && credential.SecretName(stem)
}

func isUpper(text string) bool { return text == strings.ToUpper(text) }

// assignsSecret reports whether a settings file gives a literal value to a secret's name.
func assignsSecret(text string) bool {
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.Replace(line, "<password>", "password=", 1), "=")
		name = strings.TrimSpace(name)
		name = name[strings.LastIndexAny(name, ": ")+1:]
		value = strings.Trim(value, " \r\n\"'")
		isLiteral := value != "" && value[0] != '$' && !strings.HasPrefix(line, "#")
		if isLiteral && (credential.SecretName(name) || name == "_auth") {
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
		wanted := strings.Split(pattern, "/")
		parts := strings.Split(filepath.ToSlash(path), "/")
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

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isSecretFolder(path string) bool {
	return shell.Among(filepath.Base(path), ".ssh .aws .gnupg .kube")
}

func isIgnored(path string) bool {
	_, err := git.Run(filepath.Dir(path), "check-ignore", "--quiet", "--", path)
	return err == nil
}
