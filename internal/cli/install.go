package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/fault"
	"playbook/internal/install"
	"playbook/internal/preview"
	"playbook/internal/source"
)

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
			return a.runInstall(&o, o.request(install.Install, cmd, args))
		},
	}
	o.addChoiceFlags(a, cmd)
	o.addPlanFlags(a, cmd)
	o.addApplyFlags(cmd)
	return cmd
}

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
			return a.runInstall(&o, o.request(install.Sync, cmd, args))
		},
	}
	o.addPlanFlags(a, cmd)
	o.addApplyFlags(cmd)
	return cmd
}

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
			return a.runInstall(&o, o.request(install.Uninstall, cmd, args))
		},
	}
	o.addScopeFlag(cmd)
	o.addDryRunFlag(cmd)
	cmd.Flags().BoolVar(&o.Purge, "purge", false, "remove the backups too")
	return cmd
}

// runInstall carries out an install, a sync or an uninstall, and prints what it did.
func (a *app) runInstall(o *runOptions, request install.Request) error {
	p, err := a.installer(o.project)
	if err != nil {
		return err
	}
	p.Consent = func(outcome *install.Outcome) error { return a.askConsent(outcome, o.yes) }
	if a.interactive() && !o.yes {
		p.AskRules = a.askRules
	}
	a.writing = true
	return p.Run(request, func(outcome *install.Outcome) error {
		a.writing = false
		result := newRunReport(p, request, outcome)
		return a.report(result, func(w io.Writer) { a.printRun(w, result) })
	})
}

// askRules shows the start of a source's AGENTS.md, which may be only a guide for its contributors.
func (a *app) askRules(from source.Spec, start string) bool {
	fmt.Fprintf(a.messages, "The AGENTS.md of %s starts:\n\n", oneLine(a.machine.Tilde(from.String())))
	for line := range strings.Lines(printable(start)) {
		fmt.Fprintln(a.messages, "   ", strings.TrimSuffix(line, "\n"))
	}
	fmt.Fprintln(a.messages)
	return a.confirm("Are these your rules, for every session of your agents?")
}

// askConsent shows what a new commit changes beyond Markdown text, and needs a yes.
func (a *app) askConsent(outcome *install.Outcome, yes bool) error {
	fmt.Fprintf(a.messages, "%s moved from %.12s to %.12s, which changes more than text:\n",
		printable(a.machine.Tilde(outcome.Choices.Source.String())), outcome.Old.Commit, outcome.Choices.Commit)
	for _, change := range outcome.Review {
		fmt.Fprintf(a.messages, "\n%s: %s\n", oneLine(change.Path), change.Reason)
		for _, file := range preview.Upstream(change.Path, change.Old, change.New) {
			a.aside().printDiff(a.messages, file.Diff)
		}
	}
	fmt.Fprintln(a.messages)
	if yes || a.confirm("Install it?") {
		return nil
	}
	return fault.New("the new commit was not accepted").
		Try("Once you have read the change, run the command again with --yes. --offline keeps the installed commit.")
}
