package cli

import (
	"github.com/spf13/cobra"

	"playbook/internal/install"
)

// look opens a rules repo only to read it.
func (a *app) look(request install.Request, use func(*install.View) error) error {
	p, err := a.pipeline(false)
	if err != nil {
		return err
	}
	return p.Look(request, use)
}

// addLookFlags lets a command that only reads name another rules repo than the installed one.
func (o *runOptions) addLookFlags(cmd *cobra.Command) {
	cmd.Flags().Var(once(&o.from), "from", "read this rules repo: a git `URL`, github:owner/repo, a folder, or starter")
	cmd.Flags().Var(once(&o.ref), "ref", "the branch, tag or commit of a git URL")
}
