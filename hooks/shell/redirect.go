package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (w *walker) redirect(node *syntax.Redirect, f frame) frame {
	descriptor := ""
	if node.N != nil {
		descriptor = node.N.Value
	}
	if node.Op == syntax.Hdoc || node.Op == syntax.DashHdoc {
		text := w.heredoc(node, f)
		f.in = Input{Text: &text}
		return f
	}
	target := w.word(node.Word, f)
	switch node.Op {
	case syntax.WordHdoc:
		f.in = Input{Text: &target}
	case syntax.DplIn:
		if file, ok := w.opened[target.Text]; ok {
			f.in = Input{File: &file}
		}
	case syntax.RdrIn, syntax.RdrInOut:
		if target.Pipe {
			f.in = Input{From: target.From, detached: true}
			break
		}
		if descriptor != "" && descriptor != "0" {
			w.opened[descriptor] = target
		}
		f.in = Input{File: &target}
		f.redirects = append(slices.Clip(f.redirects), Redirect{File: target})
	default:
		f = f.writing(target, node.Op, descriptor == "" || descriptor == "1")
	}
	return f
}

// writing returns the frame after a redirect of output to target.
func (f frame) writing(target Word, op syntax.RedirOperator, isStdout bool) frame {
	toDescriptor := op == syntax.DplOut && len(target.Text) == 1
	if target.Text == "/dev/stdout" || toDescriptor && target.Text == "1" {
		return f
	}
	out := Output{Sink: Shown}
	if !toDescriptor && !target.Pipe && !target.Is(Terminals) {
		out = Output{Sink: ToFile, File: target}
		appends := op == syntax.AppOut || op == syntax.AppAll
		f.redirects = append(slices.Clip(f.redirects), Redirect{File: target, Writes: true, Appends: appends})
	}
	if isStdout {
		f.out = out
	}
	return f
}

// Terminals lists the files whose output comes back to the agent wherever standard output goes.
const Terminals = "/dev/stderr /dev/tty /dev/fd/2"

func (w *walker) heredoc(node *syntax.Redirect, f frame) Word {
	if node.Hdoc == nil {
		return Word{}
	}
	if delimiter := node.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return Word{Text: strings.ReplaceAll(node.Hdoc.Lit(), unknownInCode, Unknown)}
	}
	return join(w.quoted(node.Hdoc.Parts, "$`\\", f), " ")
}
