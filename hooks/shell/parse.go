package shell

import (
	"cmp"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse returns the statements before the first error.
func (w *walker) parse(code string, language syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	reader := &meteredReader{budget: &w.budget, text: strings.NewReader(code)}
	for stmt, failure := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(reader) {
		if err = cmp.Or(err, failure); err == nil {
			stmts = append(stmts, stmt)
		}
	}
	return stmts, err
}

// meteredReader feeds the parser until its stack or its tree outgrows the budget.
// Counting brackets or words beforehand would refuse heredocs that merely hold many.
type meteredReader struct {
	*budget
	text      *strings.Reader
	unchecked int
	allocated int
}

func (r *meteredReader) Read(buffer []byte) (int, error) {
	const chunk = 512
	if r.unchecked >= chunk {
		var caller [1]uintptr
		if runtime.Callers(maxFrames, caller[:]) > 0 {
			r.err = cmp.Or(r.err, ErrTooDeep)
		}
		now := smallAllocations()
		r.tree += now - cmp.Or(r.allocated, now)
		r.unchecked, r.allocated = 0, now
	}
	if !r.within(r.tree, maxTree) {
		return 0, r.err
	}
	n, err := r.text.Read(buffer[:min(len(buffer), chunk)])
	r.unchecked += n
	return n, err
}

// smallAllocations returns the bytes allocated so far in small objects: a tree's nodes, but not the text of a long literal.
func smallAllocations() (bytes int) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	for _, class := range stats.BySize {
		bytes += int(class.Size) * int(class.Mallocs)
	}
	return bytes
}
