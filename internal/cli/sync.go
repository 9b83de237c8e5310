package cli

import (
	"github.com/spf13/cobra"

	"playbook/internal/install"
)

func init() { commands = append(commands, newSyncCommand) }

func newSyncCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "sync",
		Short:   "Bring the install up to date with the rules repo",
		GroupID: groupInstall,
		Long: `Fetch the rules repo, and bring every harness in line with it. Whatever went missing is put back.
A new commit that changes more than Markdown text is shown first, and needs a yes.`,
		Example: `  playbook sync
  playbook sync --offline
  playbook sync --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.carryOut(&o, o.request(install.Sync, cmd, args))
		},
	}
	o.addSyncFlags(cmd)
	o.addApplyFlags(cmd)
	return cmd
}
