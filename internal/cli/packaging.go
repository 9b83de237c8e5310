//go:build packaging

package cli

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

func init() { commands = append(commands, newPackageFilesCommand) }

// The build tag keeps this command, and the Markdown library behind cobra's man pages, out of the shipped binary.
func newPackageFilesCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:         "package-files DIR",
		Short:       "Write the shell completions and the man pages",
		Hidden:      true,
		Annotations: map[string]string{worksWithoutHome: "yes"},
		Args:        cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return errors.Join(
				writeCompletions(cmd.Root(), filepath.Join(args[0], "completions")),
				writeManPages(cmd.Root(), filepath.Join(args[0], "man")),
			)
		},
	}
}

func writeCompletions(root *cobra.Command, dir string) error {
	return errors.Join(
		os.MkdirAll(dir, 0o755),
		root.GenBashCompletionFileV2(filepath.Join(dir, "playbook.bash"), true),
		root.GenZshCompletionFile(filepath.Join(dir, "_playbook")),
		root.GenFishCompletionFile(filepath.Join(dir, "playbook.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(dir, "playbook.ps1")),
	)
}

func writeManPages(root *cobra.Command, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root.DisableAutoGenTag = true
	helpAsMarkdown(root)
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "playbook", Manual: "playbook manual"}, dir)
}

// helpAsMarkdown rewrites the plain help, since cobra reads it as Markdown and would drop <NAME> or a glob's stars.
func helpAsMarkdown(cmd *cobra.Command) {
	markup := regexp.MustCompile("[\\\\`*_<>\\[\\]&]")
	escape := func(text string) string { return markup.ReplaceAllString(text, `\$0`) }
	var long strings.Builder
	inTable := false
	for line := range strings.SplitSeq(cmd.Long, "\n") {
		if indented := strings.TrimLeft(line, " \t") != line; indented != inTable {
			inTable = indented
			long.WriteString("\n```\n")
		}
		if !inTable {
			line = escape(line)
		}
		long.WriteString(line + "\n")
	}
	if inTable {
		long.WriteString("```\n")
	}
	cmd.Long = strings.TrimSpace(long.String())
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		flag.Usage = escape(strings.ReplaceAll(flag.Usage, "`", ""))
	})
	for _, child := range cmd.Commands() {
		helpAsMarkdown(child)
	}
}
