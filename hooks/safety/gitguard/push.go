package gitguard

import (
	"cmp"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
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
	meansCurrent := func(refspec string) bool { return destination(refspec, "") == "" }
	if len(refspecs) == 0 || slices.ContainsFunc(refspecs, meansCurrent) {
		current = g.currentBranch(cmd)
	}
	remote := cmp.Or(flags.Operand(0), config["branch."+current+".pushremote"], config["remote.pushdefault"],
		config["branch."+current+".remote"], "origin")
	if len(refspecs) == 0 {
		refspecs = impliedRefspecs(flags, config, remote, current)
		if config["remote."+remote+".mirror"] == "true" {
			flags.Options = append(flags.Options, shell.Option{Name: "--mirror"})
		}
		if verdict := rewritesRemote(flags, refspecs); verdict != nil {
			return verdict
		}
	}
	forced := flags.Has("--force-w[ith-lease]")
	patterns := g.protected(cmd, config, remote, forced)
	for _, refspec := range refspecs {
		branch := destination(refspec, current)
		overlaps := func(pattern string) bool { return shell.Match(pattern, branch) || shell.Match(branch, pattern) }
		if slices.ContainsFunc(patterns, overlaps) {
			return protectedPush(branch, forced)
		}
	}
	return nil
}

func protectedPush(branch string, forced bool) *hooks.Verdict {
	if forced {
		return judge.Deny("force-push", "Stopped a force push to the protected branch %.80s:"+
			" it rewrites history that others build on. Push to a side branch and open a pull request.", branch)
	}
	what := "the protected branch " + branch
	if branch == "*" {
		what = "every branch, protected ones included,"
	}
	return judge.Ask("protected-push", "A push to %.100s skips review, so it needs the user's approval."+
		" Otherwise push a side branch (`git push -u origin HEAD:NAME`) and open a pull request.", what)
}

// namesDefaultBranch reports whether a word asks git for the default branch, or is a variable named for it.
func namesDefaultBranch(word shell.Word) bool {
	if lister := shell.Origin(word.From); lister != nil {
		return lister.HasArgs("*origin/HEAD") || lister.HasArgs("*default*ranch*") || lister.HasArgs("remote", "show")
	}
	return len(word.Vars) == 1 && shell.MatchAny(word.Vars[0], "*DEFAULT_BRANCH", "*MAIN_BRANCH")
}

func rewritesRemote(flags shell.Flags, refspecs []string) *hooks.Verdict {
	forces := func(refspec string) bool { return shell.Match("+?*", refspec) }
	deletes := func(refspec string) bool { return shell.Match(":?*", refspec) }
	switch {
	case flags.Has("--m[irror]"):
		return judge.Deny("mirror-push", "Stopped a mirror push: it overwrites and deletes the remote's branches to"+
			" match this clone. Push the branch that you need, by name.")
	case flags.Has("-f --force") || slices.ContainsFunc(refspecs, forces):
		return judge.Deny("force-push", "Stopped a force push: it can overwrite commits that others have pushed."+
			" On your own side branch use `git push --force-with-lease`; otherwise pull, then push.")
	case flags.Has("-d --de[lete] --pru[ne]") || slices.ContainsFunc(refspecs, deletes):
		return remoteDelete()
	}
	return nil
}

func remoteDelete() *hooks.Verdict {
	return judge.Ask("remote-delete", "Deleting a branch or tag on the remote removes it for everyone, so it needs the"+
		" user's approval. Otherwise leave it, and tell the user that it can go.")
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
