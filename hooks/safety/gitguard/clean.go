package gitguard

import (
	"path"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

func (g *guard) clean(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "-e --e[xclude]")
	global, _, _ := cmd.Git()
	forced := flags.Has("-f --f[orce]") || strings.HasPrefix(strings.ToLower(global.Value("-c")), "clean.requireforce=")
	takesIgnored := flags.Has("-x -X")
	isStashed := g.tree(cmd).stashedUntracked && !takesIgnored
	if !forced || flags.Has("-n --d[ry-run] -i --i[nteractive]") || isStashed {
		return nil
	}
	preview := []string{"clean", "--dry-run"}
	for _, option := range flags.Options {
		if option.Is("-d -x -X -f") {
			preview = append(preview, option.Name)
		} else if option.Is("-e --e[xclude]") {
			preview = append(preview, "--exclude="+option.Value.Text)
		}
	}
	doomed, known := g.ask(cmd, slices.Concat(preview, []string{"--"}, shell.Texts(flags.Operands))...)
	if known && onlyGenerated(doomed, takesIgnored) {
		return nil
	}
	return judge.Deny("clean", "Stopped `git clean`: it would delete untracked files, which git cannot bring back."+
		" List them with `git clean -n` and remove only those that you made, or set them aside with `git stash -u`.")
}

// onlyGenerated reports whether the preview of a clean names nothing but ignored output of a build.
func onlyGenerated(preview string, takesIgnored bool) bool {
	const generated = `node_modules build dist target out coverage __pycache__ .pytest_cache .mypy_cache .ruff_cache
		.next .nuxt .turbo .cache .gradle .tox`
	for line := range strings.Lines(preview) {
		folder, isFolder := strings.CutSuffix(strings.TrimSpace(strings.TrimPrefix(line, "Would remove ")), "/")
		if !takesIgnored || !isFolder || !shell.Among(path.Base(folder), generated) {
			return false
		}
	}
	return true
}
