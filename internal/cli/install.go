package cli

import (
	"github.com/spf13/cobra"

	"playbook/internal/install"
)

func init() { commands = append(commands, newInstallCommand) }

func newInstallCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "install [PROFILE]",
		Short:   "Put a rules repo into your coding agents",
		GroupID: groupInstall,
		Long: `Put a rules repo into every coding agent on this machine, beside what you already have.
The choices are remembered, and a later install changes only those that it names.
With no source given or remembered, the built-in starter is used. The profile "none" drops the remembered one.`,
		Example: `  playbook install work
  playbook install work --from github:owner/rules
  playbook install personal --from ~/src/rules --skip timeouts
  playbook install work --project`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.carryOut(&o, o.request(install.Install, cmd, args))
		},
	}
	o.addChoiceFlags(a, cmd)
	o.addSyncFlags(cmd)
	o.addApplyFlags(cmd)
	return cmd
}
