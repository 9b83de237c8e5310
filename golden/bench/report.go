package main

import (
	"fmt"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// table prints each row as soon as it is measured.
type table struct {
	*bench
	note    string
	columns []string
	ratios  []ratio
	// headline rows get five times the budget, since their ratios are the ones that the docs quote.
	headline bool
	started  bool
}

// ratio divides one column's wall time by another's.
type ratio struct{ of, to int }

// growth compares the last of three sizes with the one before, which is a tenth of it.
var growth = []ratio{{2, 1}}

// row measures one probe for each column. A row that the filter leaves out prepares nothing.
func (t *table) row(name string, column func(i int) probe) {
	if !t.rows.MatchString(name) {
		return
	}
	t.start()
	cells := []string{name, "**FAILED**"}
	t.attempt(name, func() {
		probes := make([]probe, len(t.columns))
		for i := range probes {
			probes[i] = column(i)
			t.noteTimed(probes[i].args)
		}
		budget := t.budget
		if t.headline {
			budget *= 5
		}
		results := t.measure(probes, budget)
		cells[1] = fmt.Sprint(len(results[0].samples))
		for _, r := range results {
			cells = append(cells, fmt.Sprintf("**%s** / %s / %s", figure(r.wall()), figure(r.cpu()), figure(r.megabytes)))
		}
		for _, r := range t.ratios {
			cells = append(cells, figure(results[r.of].wall()/results[r.to].wall()))
		}
	})
	t.measured++
	printRow(cells)
}

func (t *table) start() {
	if t.started {
		return
	}
	t.started = true
	fmt.Printf("\n%s\n\n", t.note)
	header := append([]string{"Case", "Rounds"}, t.columns...)
	for _, r := range t.ratios {
		header = append(header, t.columns[r.of]+" ÷ "+t.columns[r.to])
	}
	printRow(header)
	printRow(append([]string{"---"}, slices.Repeat([]string{"--:"}, len(header)-1)...))
}

func printRow(cells []string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

// figure keeps three significant digits, and all of a whole number.
func figure(value float64) string {
	return fmt.Sprintf("%.*f", min(max(2-int(math.Log10(max(value, 1))), 0), 2), value)
}

// count writes 10000 as 10,000.
func count(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}

func label(sizes []int, unit string) (columns []string) {
	for _, size := range sizes {
		columns = append(columns, count(size)+" "+unit)
	}
	return columns
}

func (b *bench) describeMachine() {
	w := b.newWorld("machine")
	fmt.Printf(`# Benchmarks

- %s, on %s
- %s, %d cores, %s of memory; %s; scratch files on %s; %s
- Load average at the start: %s

A cell is **wall time in ms** / CPU time in ms / peak memory in MB, for the whole process and its children. Times are medians
over rounds in which a row's commands take turns, after one round to warm up, which gives the memory. Ratios are of wall times in
that row. Each command has a scratch home, a cleared environment and only loopback, and each run's result is checked.
`, w.exec(b.program("playbook"), "version"), time.Now().Format(time.DateOnly),
		procField("/proc/cpuinfo", "model name"), runtime.NumCPU(), procField("/proc/meminfo", "MemTotal"), w.exec("uname", "-sr"),
		w.exec("findmnt", "--noheadings", "--first-only", "--output", "FSTYPE", "--target", b.scratch), w.exec("git", "--version"), loadAverage())
}

func procField(file, name string) string {
	if match := regexp.MustCompile(name + `\s*:\s*(.*)`).FindStringSubmatch(read(file)); match != nil {
		return match[1]
	}
	return "unknown " + name
}

func loadAverage() string { return strings.Fields(read("/proc/loadavg"))[0] }
