package cli

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/plan"
	"playbook/internal/share/export"
)

type exportOptions struct {
	runOptions
	adapter   harness.Adapter // of the harness whose plugin is written
	dir, name string
}

func newExportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write a profile in a form that installs without playbook",
		GroupID: groupAuthor,
		Args:    cobra.NoArgs,
	}
	cmd.AddCommand(newExportPluginCommand(a))
	return cmd
}

func newExportPluginCommand(a *app) *cobra.Command {
	hasPlugins := func(adapter harness.Adapter) bool { return adapter.Plugin != nil }
	o := exportOptions{adapter: a.adapters[slices.IndexFunc(a.adapters, hasPlugins)]}
	format := "a " + o.adapter.Title + " plugin and marketplace"
	cmd := &cobra.Command{
		Use:   "plugin DIR [PROFILE]",
		Short: "Write a profile as " + format,
		Long: `Write a profile of the installed rules repo, or else of the starter, as ` + format + `:
its rules, skills, subagents and hooks, and the guards for those who have playbook. No overlay goes into it.
Nothing of yours in DIR is overwritten, and exporting again brings the plugin up to date.`,
		Example: `  playbook export plugin ~/src/team-plugin
  playbook export plugin dist work --from . --name acme`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.dir = args[0]
			return a.runExportPlugin(&o, o.request("", cmd, args[1:]))
		},
	}
	o.addLookFlags(cmd)
	cmd.Flags().StringVar(&o.name, "name", "",
		"the plugin's `NAME`, as in /NAME:skill (default: the one in DIR, else REPO-PROFILE)")
	return cmd
}

func (a *app) runExportPlugin(o *exportOptions, request install.Request) error {
	if o.name != slug(o.name) {
		return fault.New("%q cannot be a plugin's name", o.name).Try("Use lower-case letters, digits and dashes.")
	}
	if o.dir == "" {
		return fault.New("the folder's name is empty").Try("Name the folder to write the plugin to.")
	}
	return a.openRepo(request, func(view *install.View) error { return a.exportPlugin(o, view) })
}

// slug turns any text into a plugin's name.
func slug(text string) string {
	return strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(text), "-"), "-")
}

func (a *app) exportPlugin(o *exportOptions, view *install.View) error {
	p, err := view.ComposeShared(view.Profile)
	if err != nil {
		return err
	}
	title := strings.TrimSpace(view.Name() + " " + view.Profile)
	layout := o.adapter.Plugin(harness.Plugin{
		Name:        o.name,
		DefaultName: cmp.Or(slug(title), "playbook"),
		Description: "Rules, skills and subagents: " + title,
	})
	a.writing = true
	result, err := export.Plugin(a.machine, layout, p, a.machine.Abs(o.dir))
	if err != nil {
		return err
	}
	a.writing = false
	for _, file := range view.Overlays() {
		text := a.machine.Tilde(file) + ": it is a private overlay"
		result.Notes = append(result.Notes, harness.Note{Kind: harness.Skipped, Text: text})
	}
	result.Changes = orEmpty(result.Changes)
	result.Kept = orEmpty(result.Kept)
	return a.report(result, func(w io.Writer) { a.printExport(w, view, result) })
}

func (a *app) printExport(w io.Writer, view *install.View, result export.Result) {
	verb := "Exported"
	if len(result.Changes) == 0 {
		verb = "Up to date:"
	}
	what := describeInstall(a.machine, view.Profile, view.Source, view.Commit)
	fmt.Fprintf(w, "%s %s, in %s.\n", verb, what, oneLine(a.machine.Tilde(result.Dir)))
	var runs []string
	for _, change := range result.Changes {
		if change.Command != "" && change.Verb != plan.Remove {
			runs = append(runs, oneLine(change.Label+": "+change.Command))
		}
	}
	run := runReport{Kept: result.Kept, installer: &install.Installer{Scope: harness.ForPlugin(a.machine, result.Dir)}}
	a.printSection(w, "It runs", runs)
	a.printSection(w, "Kept as yours", run.keptLines())
	a.printSection(w, "Not in the plugin", noteLines(result.Notes, harness.Skipped))
	a.printSection(w, "To install it", noteLines(result.Notes, harness.Next))
}
