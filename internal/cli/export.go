package cli

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"playbook/adapters"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/plan"
	"playbook/internal/share/export"
)

func init() { commands = append(commands, newExportCommand) }

func newExportCommand(a *app) *cobra.Command {
	var o runOptions
	var name string
	plugin := &cobra.Command{
		Use:   "plugin DIR [PROFILE]",
		Short: "Write a profile as a Claude Code plugin and marketplace",
		Long: `Write a profile of the installed rules repo, or else of the starter, as a Claude Code plugin and marketplace:
its rules, skills, subagents and hooks, and the guards for those who have playbook. No overlay goes into it.
Nothing of yours in DIR is overwritten, and exporting again brings the plugin up to date.`,
		Example: `  playbook export plugin ~/src/team-plugin
  playbook export plugin dist work --from . --name acme`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if name != slug(name) {
				return fault.New("%q cannot be a plugin's name", name).Try("Use lower-case letters, digits and dashes.")
			} else if args[0] == "" {
				return fault.New("the folder's name is empty").Try("Name the folder to write the plugin to.")
			}
			return a.look(o.request("", cmd, args[1:]), func(view *install.View) error { return a.exportPlugin(view, a.machine.Abs(args[0]), name) })
		},
	}
	o.addLookFlags(plugin)
	plugin.Flags().StringVar(&name, "name", "", "the plugin's `NAME`, as in /NAME:skill (default: the one in DIR, else REPO-PROFILE)")
	cmd := &cobra.Command{
		Use: "export", Short: "Write a profile in a form that installs without playbook", GroupID: groupAuthor,
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(plugin)
	return cmd
}

func slug(text string) string {
	return strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(text), "-"), "-")
}

func (a *app) exportPlugin(view *install.View, dir, name string) error {
	p, err := view.ComposeShared(view.Profile)
	if err != nil {
		return err
	}
	title := strings.TrimSpace(view.Name() + " " + view.Profile)
	about := harness.Plugin{Name: name, DefaultName: cmp.Or(slug(title), "playbook"), Description: "Rules, skills and subagents: " + title}
	var layout harness.Adapter
	for _, adapter := range adapters.All() {
		if adapter.Plugin != nil {
			layout = adapter.Plugin(about)
		}
	}
	a.writing = true
	result, err := export.Plugin(a.machine, layout, p, dir)
	if err != nil {
		return err
	}
	a.writing = false
	for _, file := range view.Overlays() {
		result.Notes = append(result.Notes, harness.Note{Kind: harness.Skipped, Text: a.machine.Tilde(file) + ": it is a private overlay"})
	}
	result.Changes, result.Kept = orEmpty(result.Changes), orEmpty(result.Kept)
	return a.report(result, func(w io.Writer) { a.printExport(w, view, result) })
}

func (a *app) printExport(w io.Writer, view *install.View, result export.Result) {
	verb := map[bool]string{true: "Up to date:", false: "Exported"}[len(result.Changes) == 0]
	fmt.Fprintf(w, "%s %s, in %s.\n", verb, describeInstall(a.machine, view.Profile, view.Source, view.Commit), oneLine(a.machine.Tilde(result.Dir)))
	r := runReport{pipeline: &install.Pipeline{Scope: harness.ForPlugin(a.machine, result.Dir)}}
	var commands, kept []string
	for _, change := range result.Changes {
		if change.Command != "" && change.Verb != plan.Remove {
			commands = append(commands, oneLine(change.Label+": "+change.Command))
		}
	}
	for _, item := range result.Kept {
		kept = append(kept, r.name(item.Path, item.Label)+" ("+item.Reason+")")
	}
	notes := map[harness.NoteKind][]string{}
	for _, note := range result.Notes {
		notes[note.Kind] = append(notes[note.Kind], oneLine(note.Text))
	}
	a.printSection(w, "It runs", commands)
	a.printSection(w, "Kept as yours", kept)
	a.printSection(w, "Not in the plugin", notes[harness.Skipped])
	a.printSection(w, "To install it", notes[harness.Next])
}
