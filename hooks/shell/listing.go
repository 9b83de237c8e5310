package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/git"
)

// Origin returns the command that first printed a list, looking back through filters that keep all or most of it.
func Origin(from []*Command) *Command {
	for len(from) == 1 {
		cmd := from[0]
		if len(cmd.In.From) == 0 || !cmd.keepsMost() {
			return cmd
		}
		from = cmd.In.From
	}
	return nil
}

func (c *Command) keepsMost() bool {
	switch c.Program {
	case "grep", "egrep":
		return c.HasArgs("-v")
	case "awk":
		return c.HasArgs("{*")
	case "sed":
		return c.HasArgs("s*")
	}
	return c.Is("read mapfile readarray sort uniq head tail tr cat tee xargs cut")
}

// listed returns the paths that the last stage of a pipeline prints.
func listed(from []*Command) (paths []string) {
	if len(from) != 1 {
		return nil
	}
	cmd := from[0]
	_, name, args := cmd.Git()
	switch {
	case cmd.Is("find fd fdfind"):
		return cmd.Find().Matches()
	case cmd.Is("ls"):
		return cmd.ls()
	case name == "ls-files" && cmd.Dir != "":
		options := slices.DeleteFunc(Texts(args), func(arg string) bool {
			isHarmless := Among(arg, "-o -i -oi -io --others --ignored --exclude-standard --")
			return strings.HasPrefix(arg, "-") && !isHarmless
		})
		names, _ := git.Run(cmd.Dir, append([]string{"ls-files", "-z"}, options...)...)
		for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
			if name != "" && len(paths) < maxVisited {
				paths = append(paths, filepath.Join(cmd.Dir, name))
			}
		}
		return paths
	case cmd.Is("grep egrep"):
		return cmd.filter(listed(cmd.In.From))
	case Origin(from) != cmd:
		return listed(cmd.In.From)
	}
	return nil
}

func (c *Command) ls() []string {
	flags := ParseFlags(c.Args, "")
	if len(flags.Operands) > 0 {
		return c.knownFiles(flags.Operands)
	}
	paths := c.Files(Word{Text: "*", Glob: true})
	if flags.Has("-a -A") {
		paths = append(paths, c.Files(Word{Text: ".*", Glob: true})...)
	}
	return paths
}

// filter keeps the paths that a grep lets through.
func (c *Command) filter(paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	flags := ParseFlags(c.Args, "-e")
	patterns := append(Texts(flags.Values("-e")), Texts(flags.Operands)...)
	for i := range patterns {
		patterns[i] = GoSyntax(patterns[i], c.Is("egrep") || flags.Has("-E -P"))
	}
	pattern, err := Compile(strings.Join(patterns, "|"))
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return pattern.MatchString(strings.TrimPrefix(path, c.Dir+"/")) == flags.Has("-v")
	})
}
