package powershell

import (
	"slices"
	"strings"

	"playbook/hooks/shell"
)

func simpleCommand(words []string) string {
	if len(words) == 0 {
		return ":"
	}
	// The empty quotes keep the shell from reading a keyword or an assignment.
	return "''" + strings.Join(asPOSIX(words), " ")
}

// asPOSIX names a command by its POSIX twin, where the guards know one. PowerShell ignores the case of a name.
func asPOSIX(words []string) []string {
	name := strings.ToLower(words[0])
	args := words[1:]
	switch name {
	case "remove-item", "rm", "ri", "del", "erase", "rd", "rmdir":
		return removal(args)
	case "select-object", "select":
		if len(args) == 2 && shell.Among(strings.ToLower(args[0]), "-first -last") {
			return []string{"cat"}
		}
	case "out-string", "out-host", "oh", "out-default":
		return []string{"cat"}
	case "format-table", "ft", "format-list", "fl", "sort-object", "get-unique":
		if len(args) == 0 { // With arguments, it may show only names.
			name = "cat"
		}
	case "invoke-expression", "iex":
		name = "eval"
		if len(args) == 0 {
			name = "iex" // The guards take it for a shell that runs what is piped to it.
		}
	case "set-location", "sl", "chdir":
		name = "cd"
	case "push-location":
		name = "pushd"
	case "pop-location":
		name = "popd"
	case "get-content", "gc", "type":
		name = "cat"
	case "write-output", "write-host", "echo":
		name = "echo"
		if len(args) == 0 {
			name = "cat" // It prints what is piped to it.
		}
	case "cat", "cd", "git", "gh":
	default:
		return words
	}
	return append([]string{name}, args...)
}

// removal spells Remove-Item as rm, which would read -Force as a cluster of options with -r among them.
func removal(args []string) []string {
	isNarrowed := func(arg string) bool { return shell.Among(strings.ToLower(arg), "-whatif -include -filter") }
	if slices.ContainsFunc(args, isNarrowed) {
		return []string{":"}
	}
	words := []string{"rm"}
	for _, arg := range args {
		switch {
		case shell.Option{Name: strings.ToLower(arg)}.Is("-r[ecurse] -rf -fr"):
			words = append(words, "-r")
		case !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
		}
	}
	return words
}
