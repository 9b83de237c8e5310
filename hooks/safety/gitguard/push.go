package gitguard

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/git"
)

func (g *guard) push(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.PushFlags(args)
	if flags.Has("-n --dr[y-run]") {
		return nil
	}
	refspecs := shell.Texts(flags.From(1))
	for i, refspec := range flags.From(1) {
		if namesDefaultBranch(refspec) {
			refspecs[i] = strings.ReplaceAll(refspec.Text, shell.Unknown, "main")
		}
	}
	if verdict := rewritesRemote(flags, refspecs); verdict != nil {
		return verdict
	}
	if len(refspecs) == 0 && flags.Has("--ta[gs]") {
		return nil
	}
	config := g.config(cmd)
	current := ""
	if len(refspecs) == 0 || slices.ContainsFunc(refspecs, func(refspec string) bool { return destination(refspec, "") == "" }) {
		current = g.currentBranch(cmd)
	}
	remote := cmp.Or(flags.Operand(0), config["branch."+current+".pushremote"], config["remote.pushdefault"], config["branch."+current+".remote"], "origin")
	if len(refspecs) == 0 {
		refspecs = impliedRefspecs(flags, config, remote, current)
		flags.Options = append(flags.Options, config.mirrorOption(remote)...)
		if verdict := rewritesRemote(flags, refspecs); verdict != nil {
			return verdict
		}
	}
	patterns := g.protected(cmd, config, remote)
	if _, lifted := config["playbook.protected"]; lifted && flags.Has("--force-w[ith-lease]") { // a rewrite stays stopped where a repository lifts the protection
		delete(config, "playbook.protected")
		patterns = append(slices.Clip(patterns), g.protected(cmd, config, remote)...)
	}
	for _, refspec := range refspecs {
		branch := destination(refspec, current)
		if !slices.ContainsFunc(patterns, func(pattern string) bool { return shell.Match(pattern, branch) || shell.Match(branch, pattern) }) {
			continue
		}
		if flags.Has("--force-w[ith-lease]") {
			return shell.Deny("force-push", "Stopped a force push to the protected branch %.80s: it rewrites history that others build on. Push to a side branch and open a pull request.", branch)
		}
		what := "the protected branch " + branch
		if branch == "*" {
			what = "every branch, protected ones included,"
		}
		return shell.Ask("protected-push", "A push to %.100s skips review, so it needs the user's approval. Otherwise push a side branch (`git push -u origin HEAD:NAME`) and open a pull request.", what)
	}
	return nil
}

// namesDefaultBranch reports whether a word holds the answer to "which is the default branch?", or a variable named for it.
func namesDefaultBranch(word shell.Word) bool {
	if lister := shell.Origin(word.From); lister != nil {
		return lister.HasArgs("*origin/HEAD") || lister.HasArgs("*default*ranch*") || lister.HasArgs("remote", "show")
	}
	return len(word.Vars) == 1 && (shell.Match("*DEFAULT_BRANCH", word.Vars[0]) || shell.Match("*MAIN_BRANCH", word.Vars[0]))
}

func rewritesRemote(flags shell.Flags, refspecs []string) *hooks.Verdict {
	starts := func(prefix string) bool {
		return slices.ContainsFunc(refspecs, func(refspec string) bool { return len(refspec) > 1 && strings.HasPrefix(refspec, prefix) })
	}
	switch {
	case flags.Has("--m[irror]"):
		return shell.Deny("mirror-push", "Stopped a mirror push: it overwrites and deletes the remote's branches to match this clone. Push the branch that you need, by name.")
	case flags.Has("-f --force") || starts("+"):
		return shell.Deny("force-push", "Stopped a force push: it can overwrite commits that others have pushed. On your own side branch use `git push --force-with-lease`; otherwise pull, then push.")
	case flags.Has("-d --de[lete] --pru[ne]") || starts(":"):
		return remoteDelete()
	}
	return nil
}

func remoteDelete() *hooks.Verdict {
	return shell.Ask("remote-delete", "Deleting a branch or tag on the remote removes it for everyone, so it needs the user's approval. Otherwise leave it, and tell the user that it can go.")
}

// settings holds git configuration by key.
type settings map[string]string

// note records what git config or git remote sets.
func (s settings) note(name string, args []shell.Word) {
	flags := shell.ParseFlags(args, "-f --file --type")
	if last := len(flags.Operands) - 1; name == "config" && last > 0 && !strings.HasPrefix(flags.Operand(last-1), "playbook.") {
		s[flags.Operand(last-1)] = flags.Operand(last)
	} else if name == "remote" && flags.Has("--mirror") && flags.Value("--mirror") != "fetch" {
		s["remote."+flags.Operand(1)+".mirror"] = "true"
	}
}

func (s settings) mirrorOption(remote string) []shell.Option {
	if s["remote."+remote+".mirror"] == "true" {
		return []shell.Option{{Name: "--mirror"}}
	}
	return nil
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

// lastBranch is the one before the current, which git is asked for only if a push depends on it.
const lastBranch = "@{-1}"

func (g *guard) currentBranch(cmd *shell.Command) string {
	branch := g.tree(cmd).branch
	switch branch {
	case "":
		branch, _ = g.ask(cmd, "symbolic-ref", "--quiet", "HEAD")
	case lastBranch:
		branch, _ = g.ask(cmd, "rev-parse", "--symbolic-full-name", lastBranch)
	}
	return strings.TrimPrefix(branch, "refs/heads/")
}

func impliedRefspecs(flags shell.Flags, config settings, remote, current string) []string {
	switch mode := config["push.default"]; {
	case flags.Has("--al[l] --b[ranches]"):
		return []string{"*"}
	case config["remote."+remote+".push"] != "":
		return []string{config["remote."+remote+".push"]}
	case mode == "matching":
		return []string{"*"}
	case mode == "upstream" || mode == "tracking":
		return []string{cmp.Or(config["branch."+current+".merge"], "HEAD")}
	}
	return []string{"HEAD"}
}

// destination returns the branch that a refspec updates. A name that cannot be known is most often the current one.
func destination(refspec, current string) string {
	if refspec == ":" {
		return "*"
	}
	name := refspec[strings.LastIndexByte(refspec, ':')+1:]
	name = strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "heads/")
	if name == "HEAD" || name == "@" || name == shell.Unknown {
		return current
	}
	return name
}

func (g *guard) protected(cmd *shell.Command, config settings, remote string) []string {
	if list, ok := config["playbook.protected"]; ok {
		return strings.Fields(strings.ReplaceAll(list, ",", " "))
	}
	policy := g.call.Policy
	if policy.Guards.Git.Protected != nil {
		return slices.Concat(policy.Guards.Git.Protected, policy.AlsoProtected)
	}
	patterns := append([]string{"main", "master"}, policy.AlsoProtected...)
	if _, ok := git.Find(cmd.Dir); ok {
		prefix := "refs/remotes/" + remote + "/"
		if head, _ := g.ask(cmd, "symbolic-ref", "--quiet", prefix+"HEAD"); head != "" {
			patterns = append(patterns, strings.TrimPrefix(head, prefix))
		}
	}
	return patterns
}
