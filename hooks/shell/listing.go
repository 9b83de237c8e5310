package shell

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/internal/git"
)

// Origin returns the command that first printed a list, looking back through filters that keep all or most of it.
func Origin(from []*Command) *Command {
	for len(from) == 1 {
		cmd := from[0]
		keepsMost := cmd.Is("read mapfile readarray sort uniq head tail tr cat tee xargs cut") ||
			cmd.Is("grep egrep") && cmd.HasArgs("-v") || cmd.Is("awk") && cmd.HasArgs("{*") || cmd.Is("sed") && cmd.HasArgs("s*")
		if len(cmd.In.From) == 0 || !keepsMost {
			return cmd
		}
		from = cmd.In.From
	}
	return nil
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
			return strings.HasPrefix(arg, "-") && !Among(arg, "-o -i -oi -io --others --ignored --exclude-standard --")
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

func (c *Command) ls() (paths []string) {
	flags := ParseFlags(c.Args, "")
	if len(flags.Operands) == 0 {
		paths = c.Files(Word{Text: "*", Glob: true})
		if flags.Has("-a -A") {
			paths = append(paths, c.Files(Word{Text: ".*", Glob: true})...)
		}
	}
	for _, operand := range flags.Operands {
		if operand.Known() {
			paths = append(paths, c.Files(operand)...)
		}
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

// Compile is regexp.Compile for a pattern out of a command line, where a long one would take too much memory.
func Compile(pattern string) (*regexp.Regexp, error) {
	const longest = 4096
	if len(pattern) > longest {
		return nil, ErrTooLarge
	}
	return regexp.Compile(pattern)
}

// GoSyntax rewrites a POSIX pattern for package regexp. In a basic one, operators are the escaped characters.
func GoSyntax(pattern string, extended bool) string {
	pairs := []string{`\\`, `\\`, `\<`, `\b`, `\>`, `\b`}
	if !extended {
		for _, operator := range strings.Split("(){}|+?", "") {
			pairs = append(pairs, `\`+operator, operator, operator, `\`+operator)
		}
	}
	return strings.NewReplacer(pairs...).Replace(pattern)
}
