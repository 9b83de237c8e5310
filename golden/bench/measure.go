package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	gnuTime = "/usr/bin/time"
	// A slow row may take patience times the budget to reach minRounds.
	minRounds, patience = 3, 8
	// A warm-up round this long is counted too, since neither cold caches nor GNU time show in it.
	longRound = 5 * time.Second
)

// probe is one command to measure, and how to tell that it did its work.
type probe struct {
	world  *world
	args   []string
	stdin  string
	status int
	output string // a regexp that its standard output must match
	before func() // neither of these two is timed
	verify func()
}

func (p probe) after(step func()) probe {
	p.before = step
	return p
}

func (p probe) printing(pattern string) probe {
	p.output = pattern
	return p
}

// step runs the command to prepare for another.
func (p probe) step() {
	p.run()
	p.world.flush()
}

type sample struct{ wall, cpu time.Duration }

// run gives the process files and not pipes, so that the runner has nothing to do while the clock runs.
func (p probe) run(launcher ...string) sample {
	if p.before != nil {
		p.before()
	}
	command := p.world.command(append(launcher, p.args...)...)
	stream := func(name, text string) *os.File {
		return must(os.OpenFile(write(filepath.Join(p.world.root, name), text), os.O_RDWR, 0))
	}
	stdin := stream("stdin", p.stdin)
	stdout := stream("stdout", "")
	stderr := stream("stderr", "")
	defer stdin.Close()
	defer stdout.Close()
	defer stderr.Close()
	command.Stdin = stdin
	command.Stdout = stdout
	command.Stderr = stderr

	start := time.Now()
	err := command.Run()
	wall := time.Since(start)

	state := command.ProcessState
	output := read(stdout.Name())
	if state == nil {
		check(err)
	}
	if state.ExitCode() != p.status || !regexp.MustCompile(p.output).MatchString(output) {
		fail("%q: want exit status %d and output like %#q, got %v\n%.2000s%.2000s",
			p.args, p.status, p.output, state, output, read(stderr.Name()))
	}
	if p.verify != nil {
		p.verify()
	}
	return sample{wall, state.UserTime() + state.SystemTime()}
}

// runForPeak goes through GNU time, because Linux would start a direct child's peak at this program's own.
func (p probe) runForPeak() (s sample, megabytes float64) {
	report := filepath.Join(p.world.root, "peak")
	s = p.run(gnuTime, "--quiet", "--format=%M", "--output="+report)
	return s, must(strconv.ParseFloat(strings.TrimSpace(read(report)), 64)) * 1024 / 1e6
}

type result struct {
	samples   []sample
	megabytes float64
}

func (r result) wall() float64 { return r.median(func(s sample) time.Duration { return s.wall }) }
func (r result) cpu() float64  { return r.median(func(s sample) time.Duration { return s.cpu }) }

// median is in milliseconds.
func (r result) median(field func(sample) time.Duration) float64 {
	sorted := slices.SortedFunc(slices.Values(r.samples), func(a, b sample) int { return cmp.Compare(field(a), field(b)) })
	return (field(sorted[(len(sorted)-1)/2]) + field(sorted[len(sorted)/2])).Seconds() * 1000 / 2
}

// measure runs the probes in rounds, so that each sees the same noise. Each round starts with another of them.
func (b *bench) measure(probes []probe, budget time.Duration) []result {
	results := make([]result, len(probes))
	var warmUp time.Duration
	deadline := time.Now().Add(patience * b.budget)
	for i, p := range probes {
		s, peak := p.runForPeak()
		results[i] = result{[]sample{s}, peak}
		warmUp += s.wall
	}
	if warmUp < longRound {
		for i := range results {
			results[i].samples = nil
		}
	}
	start := time.Now()
	wanted := func(round int) bool {
		inBudget := time.Since(start) < budget && warmUp < longRound
		tooFew := round < minRounds && time.Now().Before(deadline)
		return round == 0 || inBudget || tooFew
	}
	for round := len(results[0].samples); round < b.maxRuns && wanted(round); round++ {
		for turn := range probes {
			i := (round + turn) % len(probes)
			results[i].samples = append(results[i].samples, probes[i].run())
		}
	}
	return results
}
