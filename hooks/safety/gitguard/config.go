package gitguard

import (
	"maps"
	"slices"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/git"
)

// settings holds git configuration by key.
type settings map[string]string

// note records what git config or git remote sets.
func (s settings) note(name string, args []shell.Word) {
	flags := shell.ParseFlags(args, "-f --file --type")
	last := len(flags.Operands) - 1
	switch {
	case name == "config" && last > 0 && !strings.HasPrefix(flags.Operand(last-1), "playbook."):
		s[flags.Operand(last-1)] = flags.Operand(last)
	case name == "remote" && flags.Has("--mirror") && flags.Value("--mirror") != "fetch":
		s["remote."+flags.Operand(1)+".mirror"] = "true"
	}
}

// config reads what decides where a push goes. playbook's own keys count only in the repository's configuration.
func (g *guard) config(cmd *shell.Command) settings {
	config := settings{}
	out, _ := g.ask(cmd, "config", "--null", "--show-scope", "--get-regexp", `^(playbook|push|remote|branch)\.`)
	for fields := strings.Split(out, "\x00"); len(fields) > 1; fields = fields[2:] {
		key, value, _ := strings.Cut(fields[1], "\n")
		if !strings.HasPrefix(key, "playbook.") || shell.Among(fields[0], "local worktree") {
			config[key] = value
		}
	}
	maps.Copy(config, g.configured)
	global, _, _ := cmd.Git()
	for _, setting := range global.Values("-c") {
		if key, value, _ := strings.Cut(setting.Text, "="); !strings.HasPrefix(key, "playbook.") {
			config[key] = value
		}
	}
	return config
}

// protected returns the patterns of the protected branches.
// A repository's own list replaces the user's, but not for a forced push, which stays stopped.
func (g *guard) protected(cmd *shell.Command, config settings, remote string, forced bool) []string {
	list, replaced := config["playbook.protected"]
	patterns := strings.Fields(strings.ReplaceAll(list, ",", " "))
	if replaced && !forced {
		return patterns
	}
	policy := g.call.Policy
	patterns = slices.Concat(patterns, policy.Guards.Git.Protected, policy.AlsoProtected)
	if policy.Guards.Git.Protected != nil {
		return patterns
	}
	if _, ok := git.Find(cmd.Dir); ok {
		prefix := "refs/remotes/" + remote + "/"
		if head, _ := g.ask(cmd, "symbolic-ref", "--quiet", prefix+"HEAD"); head != "" {
			patterns = append(patterns, strings.TrimPrefix(head, prefix))
		}
	}
	return append(patterns, "main", "master")
}
