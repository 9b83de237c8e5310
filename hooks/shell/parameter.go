package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// variable returns what is known of a variable. Of the hook's own environment only folders are used:
// the agent's shell may differ in the rest, and a value must never reach a message.
func (w *walker) variable(name string, f frame) []Word {
	if values, ok := f.vars[name]; ok {
		if len(values) == 1 && values[0].Text == Unknown {
			value := values[0]
			value.inherit(Word{Vars: []string{name}})
			return []Word{value}
		}
		return values
	}
	position, err := strconv.Atoi(name)
	switch {
	case (name == "@" || name == "*") && f.params != nil:
		return f.params
	case err == nil && position > 0 && f.params != nil:
		return f.params[min(position-1, len(f.params)):min(position, len(f.params))]
	case name == "PWD":
		return []Word{{Text: cmp.Or(f.dir, Unknown)}}
	case name == "OLDPWD":
		return []Word{{Text: cmp.Or(f.previousDir, Unknown)}}
	case name == "HOME":
		return []Word{{Text: cmp.Or(w.Home, Unknown)}}
	case name == "USER" && w.Home != "":
		return []Word{{Text: filepath.Base(w.Home)}}
	case name == unknownName, !syntax.ValidName(name):
		return []Word{{Text: Unknown}}
	}
	value := Word{Text: Unknown, Vars: []string{name}}
	if w.Getenv != nil {
		actual := w.Getenv(name)
		value.Unset = actual == "" && !w.sourced
		value.EndsUnset = value.Unset
		if (strings.HasSuffix(name, "DIR") || strings.HasSuffix(name, "_HOME")) && filepath.IsAbs(actual) {
			value.Text = actual
		}
	}
	return []Word{value}
}

func (w *walker) parameter(node *syntax.ParamExp, f frame) []Word {
	if node.Param == nil || node.Length || node.Names != 0 {
		return []Word{{Text: Unknown}}
	}
	values := w.variable(node.Param.Value, f)
	if node.Excl && node.Index == nil {
		if lister := Origin(join(values, " ").From); lister != nil && lister.Is("compgen") {
			return []Word{{Text: Unknown, Vars: []string{"*"}}}
		}
		values = w.variable(join(values, " ").Text, f)
	}
	if node.Excl && node.Index != nil { // an array's keys
		return []Word{{Text: Unknown}}
	}
	if index, ok := node.Index.(*syntax.Word); ok {
		if i, err := strconv.Atoi(index.Lit()); err == nil && i >= 0 && i < len(values) {
			values = values[i : i+1]
		}
	}
	switch {
	case node.Exp != nil:
		return w.operator(node, values, f)
	case node.Slice != nil && isGlimpse(node.Slice), node.Repl != nil && masksAll(node.Repl):
		return []Word{{Text: Unknown}} // with no origin, since nothing of the value is given away
	case node.Repl != nil && len(values) == 1 && values[0].Known():
		return []Word{w.replace(values[0], node.Repl, f)}
	case node.Slice != nil || node.Repl != nil:
		return []Word{join(values, " ").With(Unknown)}
	}
	return values
}

// replace does ${text/old/new}, where old is plain text.
func (w *walker) replace(value Word, node *syntax.Replace, f frame) Word {
	old := w.word(node.Orig, f)
	with := w.word(node.With, f)
	count := 1
	if node.All {
		count = strings.Count(value.Text, old.Text)
	}
	value.inherit(with)
	if old.Text == "" || strings.ContainsAny(old.Text, "*?[#%"+Unknown) || !w.spend(count*len(with.Text)) {
		return value.With(Unknown)
	}
	return value.With(strings.Replace(value.Text, old.Text, with.Text, count))
}

// masksAll reports whether a replacement such as ${KEY//?/*} is meant to cover every character.
func masksAll(node *syntax.Replace) bool {
	return node.All && node.Orig != nil && Among(node.Orig.Lit(), "? .")
}

// isGlimpse reports whether a slice such as ${KEY:0:4} is too short to give a value away.
func isGlimpse(slice *syntax.Slice) bool {
	const glimpse = 8
	count := slice.Length
	if last, ok := slice.Offset.(*syntax.UnaryArithm); ok && count == nil {
		count = last.X
	}
	word, ok := count.(*syntax.Word)
	if !ok {
		return false
	}
	n, err := strconv.Atoi(word.Lit())
	return err == nil && n <= glimpse
}

// operator does ${name:-default}, ${name%suffix} and their kin.
func (w *walker) operator(node *syntax.ParamExp, values []Word, f frame) []Word {
	value := join(values, " ")
	operand := w.word(node.Exp.Word, f)
	switch node.Exp.Op {
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return []Word{operand}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		value.Unset = false
		value.EndsUnset = false
		return []Word{value}
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		mayBeUnset := value.Text == Unknown && len(value.From) == 0
		if value.Text == "" || mayBeUnset && operand.Text != "" {
			value.inherit(operand)
			value.Text = operand.Text
		}
		return []Word{value}
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix, syntax.RemSmallPrefix, syntax.RemLargePrefix:
		if operand.Text == "=*" && !value.Known() { // only the name in NAME=value is left
			return []Word{{Text: Unknown}}
		}
		const longest = 512
		if len(value.Text)+len(operand.Text) < longest && (value.Known() || !hasWildcard(operand.Text)) {
			return []Word{value.With(trim(value.Text, operand.Text, node.Exp.Op))}
		}
	}
	return []Word{value.With(Unknown)}
}

// trim does ${text#pattern} and its kin.
func trim(text, pattern string, op syntax.ParExpOperator) string {
	isSuffix := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	for n := range len(text) + 1 {
		cut := n
		if op == syntax.RemSmallSuffix || op == syntax.RemLargePrefix {
			cut = len(text) - n
		}
		if isSuffix && Match(pattern, text[cut:]) {
			return text[:cut]
		}
		if !isSuffix && Match(pattern, text[:cut]) {
			return text[cut:]
		}
	}
	return text
}

func (w *walker) assign(node *syntax.Assign, f frame) Assignment {
	name := node.Name.Value
	values := []Word{w.word(node.Value, f)}
	values[0].Glob = false
	if node.Array != nil {
		values = nil
		for _, element := range node.Array.Elems {
			if element.Value != nil {
				values = append(values, w.fields([]*syntax.Word{element.Value}, f)...)
			}
		}
	}
	if node.Append || node.Index != nil {
		values = slices.Concat(w.variable(name, f), values)
		w.within(len(values), maxWords)
		if node.Array == nil && node.Index == nil {
			values = []Word{join(values, "")}
			w.spend(len(values[0].Text))
		}
	}
	f.set(name, values...)
	return Assignment{Name: name, Value: join(values, " ")}
}

func (w *walker) declare(node *syntax.DeclClause, f frame) {
	cmd := &Command{Program: node.Variant.Value}
	for _, arg := range node.Args {
		switch {
		case arg.Name == nil:
			cmd.Args = append(cmd.Args, w.word(arg.Value, f))
		case arg.Naked:
			cmd.Args = append(cmd.Args, Word{Text: arg.Name.Value})
		default:
			cmd.Env = append(cmd.Env, w.assign(arg, f))
		}
	}
	w.emit(cmd, f)
}
