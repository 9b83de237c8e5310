// Package shell flattens a command line into the simple commands that it would run.
// It runs none of them, and passes no verdict on them.
//
// Parse walks the syntax tree and expands each argument into a Word, with Unknown in place of whatever only a run
// would tell. A wrapper is a program, such as sudo or xargs, that runs the rest of its arguments.
//
// A list of names is one string with white space between them, such as "rm mv cp", which costs nothing at start-up.
package shell

import (
	"errors"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/hooks/shell/oneliner"
)

// MaxSize is the longest command line that is analysed.
const MaxSize = 1 << 20

// The reasons for which a command line is not analysed.
var (
	ErrTooLarge = errors.New("the command is too large to analyse" +
		" (over 1 MB, or over 10,000 steps or arguments once expanded)")
	ErrTooDeep = errors.New("the command is nested too deeply to analyse")
)

// Script is an analysed command line.
type Script struct {
	// Commands are in running order, from every branch. A wrapper such as sudo gives way to what it wraps.
	Commands []*Command
	// Err is ErrTooLarge or ErrTooDeep, and then there are no Commands.
	// A syntax error is no Err: the shell runs what comes before it, so those commands are listed.
	Err error

	parsed  time.Time
	lookups int // patterns and lists that were looked up on disk
}

// Command is one run of a program.
type Command struct {
	Program   string // the base name; "" for a bare redirect or assignment
	Name      string // the program as it was written; "" for a shell that is only implied, as by ssh
	Args      []Word
	Script    []Word // the file that a shell or source runs, and its arguments
	Dir       string // absolute, or "" when unknown; follows cd and git -C
	MeantDir  string // where a cd that failed was to lead
	Env       []Assignment
	In        Input
	Out       Output
	Redirects []Redirect    // the files that it, or a block around it, opens
	Runs      *Word         // the code that a shell, eval, source or interpreter is given; a file stands as its content
	Code      oneliner.Code // Runs, for an interpreter
	Remote    bool          // it runs on another host or in a container
	Traced    bool          // set -x is on
	DirUnset  bool          // Dir comes from a variable that is not set, so it may be where the line started
	Wrappers  []*Command    // those that gave way to it, such as sudo

	script    *Script
	container *container
	readsCode bool   // a shell that takes its commands from standard input
	output    string // what it would print, if that goes anywhere but to the agent
}

// Assignment is NAME=value before a command.
type Assignment struct {
	Name  string
	Value Word
}

// Input is a command's standard input. At most one field is set.
type Input struct {
	From []*Command // the previous stage of a pipeline
	File *Word
	Text *Word // a heredoc or here-string

	detached bool // it is not the line's own input, whatever else it is
}

// Sink is where standard output goes.
type Sink int

// Shown is output that comes back to the agent. Captured output becomes part of a Word.
const (
	Shown Sink = iota
	Piped
	Captured
	ToFile
)

// Output is a command's standard output.
type Output struct {
	Sink Sink
	File Word // ToFile

	writers *[]*Command
}

// Redirect is a file opened by <, >, >> or their kin.
type Redirect struct {
	File    Word
	Writes  bool
	Appends bool
}

// Context is where a command line starts.
type Context struct {
	Dir    string
	Home   string
	Getenv func(string) string // may be nil
}

// Of returns the call's command, parsed once for all guards. It is empty for other actions.
func Of(call *hooks.Call) *Script {
	return hooks.Once(call, func() *Script {
		if call.Action != hooks.Shell {
			return &Script{}
		}
		return Parse(call.Command, Context{Dir: call.Dir, Home: call.Home, Getenv: call.Getenv})
	})
}

// Parse analyses one command line.
func Parse(line string, context Context) *Script {
	if len(line) > MaxSize {
		return &Script{Err: ErrTooLarge}
	}
	w := newWalker(context)
	w.source(line, frame{scope: &scope{dir: context.Dir}})
	if w.err != nil {
		return &Script{Err: w.err}
	}
	script := &Script{Commands: w.commands, parsed: time.Now()}
	for _, cmd := range script.Commands {
		cmd.script = script
	}
	return script
}

// Is reports whether the program is one of the space-separated names.
func (c *Command) Is(names string) bool { return Among(c.Program, names) }

// Among reports whether name is in a space-separated list.
func Among(name, list string) bool {
	if name == "" || !strings.Contains(list, name) {
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == name {
			return true
		}
	}
	return false
}
