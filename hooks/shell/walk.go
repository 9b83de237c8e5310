package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker goes through a syntax tree in running order, and collects the commands.
type walker struct {
	Context
	budget
	commands   []*Command
	functions  map[string]*function
	written    map[string]Word // the files that this command line writes, by path
	opened     map[string]Word // the files open for reading, by descriptor
	gitAliases map[string]string
	sourced    bool // unseen code may have set variables
}

func newWalker(context Context) *walker {
	return &walker{
		Context:    context,
		functions:  map[string]*function{},
		written:    map[string]Word{},
		opened:     map[string]Word{},
		gitAliases: map[string]string{},
	}
}

type function struct {
	body            *syntax.Stmt
	running, called bool
}

// scope is the state that a subshell copies.
type scope struct {
	dir, previousDir string
	dirStack         []string
	vars             map[string][]Word // a scalar is an array of one
	sharesVars       bool              // vars is the parent's until the first assignment
	params           []Word            // from $1; nil when unknown
	failedCd         failedCd
	traced           bool
	dirUnset         bool // the last cd was to a variable that is not set
}

// frame is what a statement inherits from those around it.
type frame struct {
	*scope
	in        Input
	out       Output
	redirects []Redirect
	remote    bool
	container *container
	wrappers  []*Command
	tested    bool // its exit status decides what runs next
}

func (f frame) subshell() frame {
	copied := *f.scope
	copied.sharesVars = true
	f.scope = &copied
	return f
}

func (s *scope) set(name string, values ...Word) {
	if s.sharesVars || s.vars == nil {
		own := map[string][]Word{}
		maps.Copy(own, s.vars)
		s.vars = own
		s.sharesVars = false
	}
	s.vars[name] = values
}

// source walks shell code up to its first syntax error. Where bash's grammar fails, zsh's takes over.
func (w *walker) source(code string, f frame) {
	if !w.spend(len(code) + len(unknownInCode)*strings.Count(code, Unknown)) {
		return
	}
	// The parser drops NUL bytes, so unknown parts go in as a variable that is never set.
	code = strings.ReplaceAll(code, Unknown, unknownInCode)
	stmts, err := w.parse(code, syntax.LangBash)
	if err != nil {
		if other, _ := w.parse(code, syntax.LangZsh); len(other) > len(stmts) {
			stmts = other
		}
	}
	w.stmts(stmts, f)
}

func (w *walker) stmts(stmts []*syntax.Stmt, f frame) {
	for _, stmt := range stmts {
		w.stmt(stmt, f)
	}
}

func (w *walker) stmt(stmt *syntax.Stmt, f frame) {
	if stmt == nil || !w.enter() {
		return
	}
	defer w.leave()
	defer w.undoFailedCd(f)
	if stmt.Background {
		f = f.subshell()
		f.in.detached = true
	}
	for _, redirect := range stmt.Redirs {
		f = w.redirect(redirect, f)
		if !w.within(len(f.redirects), maxRedirects) {
			return
		}
	}
	switch node := stmt.Cmd.(type) {
	case nil:
		w.emit(&Command{}, f)
	case *syntax.CallExpr:
		w.call(node, f)
	case *syntax.DeclClause:
		w.declare(node, f)
	case *syntax.BinaryCmd:
		w.chain(node, f)
	case *syntax.Block:
		w.stmts(node.Stmts, f)
	case *syntax.Subshell:
		w.stmts(node.Stmts, f.subshell())
	case *syntax.IfClause:
		f.tested = true
		for ; node != nil; node = node.Else {
			w.stmts(node.Cond, f)
			w.stmts(node.Then, f)
		}
	case *syntax.WhileClause:
		w.while(node, f)
	case *syntax.ForClause:
		w.loop(node, f)
	case *syntax.CaseClause:
		w.word(node.Word, f)
		for _, item := range node.Items {
			w.stmts(item.Stmts, f)
		}
	case *syntax.FuncDecl:
		if node.Name != nil {
			w.functions[node.Name.Value] = &function{body: node.Body}
		}
	case *syntax.TimeClause:
		w.stmt(node.Stmt, f)
	case *syntax.CoprocClause:
		w.stmt(node.Stmt, f.subshell())
	default:
		w.substitutionsIn(node, f)
	}
}

func isPipe(node *syntax.BinaryCmd) bool { return node.Op == syntax.Pipe || node.Op == syntax.PipeAll }

// chain walks a pipeline or an && and || list without recursion, since either may be long.
func (w *walker) chain(node *syntax.BinaryCmd, f frame) {
	links := []*syntax.Stmt{node.Y}
	for {
		left, ok := node.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(node) || len(node.X.Redirs) > 0 {
			break
		}
		links = append(links, left.Y)
		node = left
	}
	links = append(links, node.X)
	slices.Reverse(links)
	if isPipe(node) {
		w.pipeline(links, f)
		return
	}
	f.tested = true
	w.stmt(links[0], f)
	if len(links) == 2 && node.Op == syntax.OrStmt && f.out.endsWithKnownPath() {
		f.out.writers = new([]*Command) // as in $(pwd || echo .), where the fallback adds nothing to the output
	}
	w.stmts(links[1:], f)
}

func (w *walker) pipeline(stages []*syntax.Stmt, f frame) {
	in := f.in
	for i, stmt := range stages {
		var writers []*Command
		stage := f.subshell()
		stage.in = in
		if i < len(stages)-1 {
			stage.out = Output{Sink: Piped, writers: &writers}
		}
		w.stmt(stmt, stage)
		in = Input{From: writers, detached: true}
	}
}

// substitutionsIn walks the substitutions inside a test or an arithmetic expression.
func (w *walker) substitutionsIn(node syntax.Node, f frame) {
	switch node := node.(type) {
	case *syntax.Word:
		w.word(node, f)
	case *syntax.TestClause:
		w.operands(f, node.X)
	case *syntax.UnaryTest:
		w.operands(f, node.X)
	case *syntax.ParenTest:
		w.operands(f, node.X)
	case *syntax.BinaryTest:
		w.operands(f, node.X, node.Y)
	case *syntax.ArithmCmd:
		w.operands(f, node.X)
	case *syntax.ArithmExp:
		w.operands(f, node.X)
	case *syntax.ParenArithm:
		w.operands(f, node.X)
	case *syntax.BinaryArithm:
		w.operands(f, node.X, node.Y)
	}
}

func (w *walker) operands(f frame, nodes ...syntax.Node) {
	if !w.enter() {
		return
	}
	defer w.leave()
	for _, node := range nodes {
		w.substitutionsIn(node, f)
	}
}
