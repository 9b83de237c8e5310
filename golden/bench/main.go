// Command bench times playbook as a whole process, beside its peers, and prints Markdown tables.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"playbook/golden/rig"
)

// scratchVariable hands the scratch folder to the copy of this program that runs in the namespace.
const scratchVariable = "PLAYBOOK_BENCH_SCRATCH"

type group struct {
	name, about string
	run         func(*bench)
}

var groups = []group{
	{"peers", "first install and no-op sync, beside chezmoi and rulesync", (*bench).peers},
	{"guards", "tool calls, beside cc-safety-net and an empty Go program", (*bench).guards},
	{"transcripts", "hook calls and audit, by the size of the transcripts", (*bench).transcripts},
	{"events", "every hook event of every harness, by the size of the project", (*bench).events},
	{"skills", "commands, by the number of skills", (*bench).skills},
	{"settings", "commands, by the size of the settings files", (*bench).settings},
	{"history", "commands, by the number of commits in the rules repo", (*bench).history},
	{"project", "commands, by the size of the project", (*bench).project},
	{"fixed", "commands whose input does not grow", (*bench).fixed},
}

// bench is one run of the benchmarks.
type bench struct {
	scratch string
	maxRuns int
	budget  time.Duration
	rows    *regexp.Regexp

	projects map[int]string  // by their number of files
	timed    map[string]bool // playbook's commands
	measured int
	failures []string
}

func main() {
	b := &bench{
		scratch:  os.Getenv(scratchVariable),
		rows:     regexp.MustCompile(""),
		projects: map[int]string{},
		timed:    map[string]bool{},
	}
	flag.IntVar(&b.maxRuns, "runs", 200, "the most `rounds` for a row")
	flag.DurationVar(&b.budget, "time", time.Second,
		"how long to repeat a row; one beside a peer gets 5 times that, and a slow one up to 8 times, to reach 3 rounds")
	flag.Func("row", "measure only the rows that match this `regexp`", func(pattern string) (err error) {
		b.rows, err = regexp.Compile(pattern)
		return err
	})
	keep := flag.Bool("keep", false, "keep the scratch folder, to profile a case")
	flag.Usage = usage
	flag.Parse()

	err := try(func() {
		chosen := choose(flag.Args())
		if b.maxRuns < 1 {
			fail("-runs must be at least 1")
		}
		if b.scratch == "" {
			b.buildAndIsolate(*keep)
		} else {
			b.run(chosen)
		}
	})
	if err != nil {
		if _, reported := errors.AsType[*exec.ExitError](err); !reported {
			fmt.Fprintln(os.Stderr, "bench:", err)
		}
		os.Exit(1)
	}
}

func usage() {
	fmt.Fprint(os.Stderr, "Usage: go run ./golden/bench [flags] [GROUP...]\n\nGroups (default: all):\n")
	for _, g := range groups {
		fmt.Fprintf(os.Stderr, "  %-12s %s\n", g.name, g.about)
	}
	fmt.Fprint(os.Stderr, "\nFlags:\n")
	flag.PrintDefaults()
	fmt.Fprint(os.Stderr, "\nIt needs Linux, the programs of .ci/tools, and about 3 GB in $TMPDIR.\n")
}

func choose(names []string) (chosen []group) {
	if len(names) == 0 {
		return groups
	}
	for _, name := range names {
		i := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
		if i < 0 {
			fail("no group is called %q; -help lists them, and flags go first", name)
		}
		chosen = append(chosen, groups[i])
	}
	return chosen
}

// buildAndIsolate builds as a release does, then starts this program again where it has only loopback.
func (b *bench) buildAndIsolate(keep bool) {
	// An interrupt ends the child, and this process stays to clean up.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	b.scratch = must(os.MkdirTemp("", "playbook-bench"))
	if keep {
		defer fmt.Fprintln(os.Stderr, "Kept", b.scratch)
	} else {
		defer func() { check(rig.RemoveReadOnly(b.scratch)) }()
	}
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", b.program("")+"/",
		"playbook/cmd/playbook", "playbook/golden/bench/empty")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	check(build.Run())
	// The linker leaves its output cached in small pages. A copy starts as fast as an unpacked release, or as the peers.
	for _, name := range []string{"playbook", "empty"} {
		program := must(os.ReadFile(b.program(name)))
		check(os.Remove(b.program(name)))
		check(os.WriteFile(b.program(name), program, 0o755))
	}

	inner := rig.Isolated(append([]string{must(os.Executable())}, os.Args[1:]...)...)
	inner.Env = append(os.Environ(), scratchVariable+"="+b.scratch)
	inner.Stdout = os.Stdout
	inner.Stderr = os.Stderr
	check(inner.Run())
}

func (b *bench) program(name string) string { return filepath.Join(b.scratch, "bin", name) }

func (b *bench) run(chosen []group) {
	check(rig.CheckIsolation())
	start := time.Now()
	b.describeMachine()
	for _, g := range chosen {
		fmt.Printf("\n## %s: %s\n", g.name, g.about)
		b.attempt(g.name, func() { g.run(b) })
	}
	if len(chosen) == len(groups) && b.rows.String() == "" {
		b.attempt("coverage", b.requireEveryCommand)
	}
	fmt.Printf("\n%d rows in %s. Load average at the end: %s.\n", b.measured, time.Since(start).Round(time.Second), loadAverage())
	if len(b.failures) > 0 {
		fail("FAILED: %s", strings.Join(b.failures, "; "))
	}
	if b.measured == 0 {
		fail("no row matches %q", b.rows)
	}
}

// attempt reports a failure and lets the other cases go on. The run then ends with status 1.
func (b *bench) attempt(name string, step func()) {
	if err := try(step); err != nil {
		b.failures = append(b.failures, name)
		fmt.Fprintf(os.Stderr, "bench: FAILED %s: %v\n", name, err)
	}
}

// A failure unwinds to the nearest try, as t.Fatal does in a test.
type failure struct{ error }

func try(step func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	step()
	return nil
}

func fail(format string, args ...any) { check(fmt.Errorf(format, args...)) }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
