package shell

import (
	"slices"
	"strings"
)

const longestCluster = 32

// Flags is an argument list split the way getopt does.
//
// Option names are given as space-separated lists, such as "-f --force".
// In "--ha[rd]" the bracketed part may be cut short, as git and GNU programs allow.
type Flags struct {
	Options  []Option
	Operands []Word
	Dashes   int // how many operands come before "--", or -1 without one
}

// Option is one option. Each letter of a cluster such as -rf is its own.
type Option struct {
	Name  string
	Value Word
}

// ParseFlags splits args, where options and operands may mix. valued lists the options that take a value.
func ParseFlags(args []Word, valued string) Flags { return parseFlags(args, valued, false) }

// LeadingFlags is ParseFlags for programs whose options end at the first operand.
func LeadingFlags(args []Word, valued string) Flags { return parseFlags(args, valued, true) }

// OptionValues returns the values that args give to the named options, where no other option matters.
func OptionValues(args []Word, names string) []Word { return ParseFlags(args, names).Values(names) }

func parseFlags(args []Word, valued string, leading bool) Flags {
	flags := Flags{Dashes: -1}
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case text == "--":
			flags.Dashes = len(flags.Operands)
			flags.Operands = append(flags.Operands, args[i+1:]...)
			return flags
		case len(text) > 1 && text[0] == '-':
			if flags.add(args[i], valued) && i+1 < len(args) {
				i++
				flags.Options[len(flags.Options)-1].Value = args[i]
			}
		case leading:
			flags.Operands = args[i:len(args):len(args)]
			return flags
		default:
			flags.Operands = append(flags.Operands, args[i])
		}
	}
	return flags
}

// add records the options in one argument, and reports whether the next argument is the last one's value.
func (f *Flags) add(arg Word, valued string) bool {
	name, value, attached := strings.Cut(arg.Text, "=")
	if strings.HasPrefix(name, "--") || len(name) > 2 && Among(name, valued) {
		option := Option{Name: name}
		if attached {
			option.Value = arg.With(value)
		}
		f.Options = append(f.Options, option)
		return !attached && option.Is(valued)
	}
	for i := 1; i < min(len(arg.Text), longestCluster); i++ {
		option := Option{Name: "-" + arg.Text[i:i+1]}
		if Among(option.Name, valued) {
			option.Value = arg.With(arg.Text[i+1:])
			f.Options = append(f.Options, option)
			return option.Value.Text == ""
		}
		f.Options = append(f.Options, option)
	}
	return false
}

// Is reports whether the option is one of names.
func (o Option) Is(names string) bool {
	for name := range strings.FieldsSeq(names) {
		stem, optional, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
		if rest, ok := strings.CutPrefix(o.Name, stem); ok && strings.HasPrefix(optional, rest) {
			return true
		}
	}
	return false
}

// Has reports whether any of the options is present.
func (f Flags) Has(names string) bool {
	return slices.ContainsFunc(f.Options, func(option Option) bool { return option.Is(names) })
}

// Values returns the value of each use of the options.
func (f Flags) Values(names string) (values []Word) {
	for _, option := range f.Options {
		if option.Is(names) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Value returns the text of the options' last value, or "".
func (f Flags) Value(names string) string {
	if values := f.Values(names); len(values) > 0 {
		return values[len(values)-1].Text
	}
	return ""
}

// Operand returns the text of operand i, or "".
func (f Flags) Operand(i int) string {
	if i < len(f.Operands) {
		return f.Operands[i].Text
	}
	return ""
}

// From returns the operands from i on.
func (f Flags) From(i int) []Word { return f.Operands[min(i, len(f.Operands)):] }
