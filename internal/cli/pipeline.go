package cli

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"playbook"
	"playbook/adapters"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/preview"
	"playbook/internal/source"
)

// pipeline sets up the user's scope, or that of the project around the current folder.
func (a *app) pipeline(project bool) (p *install.Pipeline, err error) {
	deferCollection()
	p = &install.Pipeline{Scope: harness.ForUser(a.machine), Adapters: adapters.All(), Starter: playbook.Starter()}
	p.Waiting = func() { fmt.Fprintln(a.messages, "Waiting for another playbook to finish…") }
	if isTerminal(a.messages) {
		p.Progress = a.messages
	}
	if project {
		if p.Scope, err = harness.FindProject(a.machine, a.machine.Abs(".")); err != nil {
			return nil, err
		}
	}
	p.Program, err = os.Executable()
	return p, err
}

// deferCollection lets the heap reach 16 MB before the first garbage collection, so that a run of usual size needs none.
// A second call would take the raised setting for the usual one.
var deferCollection = sync.OnceFunc(func() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
})

// runOptions are the flags of install, sync, diff and uninstall.
type runOptions struct {
	install.Request
	project, yes bool
	from, ref    string
	readGuard    bool
	options      map[string]*bool
}

func (o *runOptions) addScopeFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.project, "project", false, "work on the current git repository, not on your home folder")
}

func (o *runOptions) addSyncFlags(cmd *cobra.Command) {
	o.addScopeFlag(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&o.Offline, "offline", false, "do not fetch")
	flags.BoolVar(&o.Force, "force", false, "replace your own versions too; uninstall puts them back")
	flags.BoolVar(&o.TakeOver, "take-over", false, "set aside what agent-playbook or agent-starter left, and what init --from-home copied; uninstall puts it back")
	o.options = map[string]*bool{}
	for _, adapter := range adapters.All() {
		for _, option := range adapter.Options {
			o.options[option.Flag] = flags.Bool(option.Flag, false, option.Usage)
		}
	}
}

func (o *runOptions) addApplyFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&o.DryRun, "dry-run", "n", false, "list the changes and make none")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "accept a new commit's scripts and settings without asking")
}

func (o *runOptions) addChoiceFlags(a *app, cmd *cobra.Command) {
	flags := cmd.Flags()
	harnesses := (&install.Pipeline{Adapters: adapters.All()}).HarnessNames()
	var parts []string
	for _, part := range claim.Parts() {
		parts = append(parts, string(part))
	}
	flags.Var(once(&o.from), "from", "the rules repo: a git `URL`, github:owner/repo, a folder, or starter")
	flags.Var(once(&o.ref), "ref", "the branch, tag or commit of a git URL (default: its default branch)")
	flags.StringSliceVar(&o.Harnesses, "harness", nil, "set up these `NAMES`, not those found: "+strings.Join(harnesses, ", "))
	flags.StringSliceVar(&o.Only, "only", nil, "install only these `PARTS`: "+strings.Join(parts, ", "))
	flags.StringSliceVar(&o.Skip, "skip", nil, "leave out these `PARTS`")
	flags.BoolVar(&o.readGuard, "with-read-guard", false, "stop edits, not only overwrites, of files that the agent has not read")
	for flag, names := range map[string][]string{"harness": harnesses, "only": parts, "skip": parts} {
		// It fails only for a flag that does not exist.
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(append(names, "all"), cobra.ShellCompDirectiveNoFileComp))
	}
	o.addProfileArgument(a, cmd)
}

func (o *runOptions) addProfileArgument(a *app, cmd *cobra.Command) {
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.profileNames(o.from), cobra.ShellCompDirectiveNoFileComp
	}
}

// profileNames completes from a named folder, the installed repo or the starter. It never fetches.
func (a *app) profileNames(from string) (names []string) {
	dir := a.machine.Own.Current()
	if spec, err := source.Parse(from, a.machine); err == nil && spec.Kind != source.Git {
		dir = spec.Location
	}
	if _, err := os.Stat(dir); err == nil {
		names, _ = content.Profiles(dir)
		return names
	}
	starter, _ := fs.Glob(playbook.Starter(), "profiles/*.md")
	for _, name := range starter {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(name, "profiles/"), ".md"))
	}
	return names
}

// request gathers what the command line named.
func (o *runOptions) request(action install.Action, cmd *cobra.Command, args []string) install.Request {
	request := o.Request
	request.Action, request.Options = action, map[string]bool{}
	if len(args) > 0 {
		request.Profile = &args[0]
	}
	if cmd.Flags().Changed("from") {
		request.From = &o.from
	}
	if cmd.Flags().Changed("ref") {
		request.Ref = &o.ref
	}
	if cmd.Flags().Changed("with-read-guard") {
		request.ReadGuard = &o.readGuard
	}
	for flag, value := range o.options {
		request.Options[flag] = *value
	}
	return request
}

// carryOut runs a request and prints what it did.
func (a *app) carryOut(o *runOptions, request install.Request) error {
	p, err := a.pipeline(o.project)
	if err != nil {
		return err
	}
	p.Consent = func(outcome *install.Outcome) error { return a.consent(outcome, o.yes) }
	if a.interactive() && !o.yes {
		p.AskRules = a.askRules
	}
	a.writing = true
	return p.Run(request, func(outcome *install.Outcome) error {
		a.writing = false
		return a.reportRun(p, request, outcome)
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

// consent shows what a new commit changes beyond Markdown text, and needs a yes.
func (a *app) consent(outcome *install.Outcome, yes bool) error {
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
