package cli

import (
	"github.com/spf13/cobra"

	"playbook/internal/install"
)

func init() { commands = append(commands, newUninstallCommand) }

func newUninstallCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Take out all that playbook put in",
		GroupID: groupInstall,
		Long: `Take out all that playbook put in, and put back what --force replaced. Your own edits stay.
Only the backups remain, and --purge removes those too.`,
		Example: `  playbook uninstall --dry-run
  playbook uninstall --purge`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.carryOut(&o, o.request(install.Uninstall, cmd, args))
		},
	}
	o.addScopeFlag(cmd)
	cmd.Flags().BoolVarP(&o.DryRun, "dry-run", "n", false, "list the changes and make none")
	cmd.Flags().BoolVar(&o.Purge, "purge", false, "remove the backups too")
	return cmd
}
