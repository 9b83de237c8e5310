package shell

import (
	"errors"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// costing returns a line of exactly this syntaxCost, which no other limit refuses.
func costing(cost int) string { return "echo " + strings.Repeat(".", cost-1) }

func TestSyntaxLimitGivesOneAnswer(t *testing.T) {
	// Another goroutine's allocations, and the depth of the caller's stack, must not count.
	done := make(chan struct{})
	defer close(done)
	garbage := make(chan []byte, 1)
	go func() {
		for {
			select {
			case garbage <- make([]byte, 512):
				<-garbage
			case <-done:
				return
			}
		}
	}()
	heredoc := "cat <<'E'\n" + strings.Repeat("[[[(((\n", 20_000) + "E\n"
	besideHeredoc := maxSyntax - syntaxCost(cutHeredocText(heredoc))
	for _, test := range []struct {
		name, line string
		want       error
	}{
		{"at the limit", costing(maxSyntax), nil},
		{"past the limit", costing(maxSyntax + 1), ErrTooLarge},
		{"at the limit, with a heredoc", heredoc + costing(besideHeredoc), nil},
		{"past the limit, with a heredoc", heredoc + costing(besideHeredoc+1), ErrTooLarge},
	} {
		for run := range 20 {
			runtime.GC()
			if err := parseFromDepth(run*100, test.line); !errors.Is(err, test.want) {
				t.Fatalf("%s, run %d: got %v, want %v", test.name, run, err, test.want)
			}
		}
	}
}

func parseFromDepth(frames int, line string) error {
	if frames > 0 {
		return parseFromDepth(frames-1, line)
	}
	return Parse(line, Context{}).Err
}

func TestLargeHeredocsAreAnalysed(t *testing.T) {
	text := strings.Repeat(`{"it's": [(1), (2)]}; a << b`+"\n", 25_000)
	for name, line := range map[string]string{
		"quoted":            "cat >f <<'EOF'\n$(a)\n" + text + "EOF\n",
		"double-quoted":     "cat <<\"EOF\" | tee f\n" + text + "EOF\n",
		"escaped":           "cat >f <<\\EOF\n" + text + "EOF\n",
		"expanding":         "cat >f <<EOF\n$(date) `id`\n" + text + "${HOME} \\\nx\nEOF\n",
		"indented":          "cat >f <<-EOF\n" + text + "\tEOF\n",
		"CRLF":              strings.ReplaceAll("cat >f <<'EOF'\n"+text+"EOF\n", "\n", "\r\n"),
		"in a substitution": "cd \"$(pwd)\" && git commit -m \"$(cat <<'EOF'\n" + text + "EOF\n)\"\n",
		"many":              strings.Repeat("cat >f <<'EOF'\n"+text[:29*200]+"EOF\n", 100),
		"after a <<<":       "read a <<<word\ncat >f <<'EOF'\n" + text + "EOF\n",
	} {
		script := Parse(line+"last", Context{})
		if script.Err != nil || !script.Commands[len(script.Commands)-1].Is("last") {
			t.Errorf("%s: the command after it was not reached: %v", name, script.Err)
		}
	}
}

// Each of these would overflow the parser's stack if its text were taken for a heredoc's.
func TestCodeDisguisedAsHeredocIsRefused(t *testing.T) {
	deep := strings.Repeat("(", 900_000) + "\n"
	for name, line := range map[string]string{
		"in a string":         "echo '<<E'\n" + deep + "E\n",
		"in a comment":        "# <<'E'\n" + deep + "E\n",
		"a shift":             "echo $((1 <<E\n+" + deep + "E\n",
		"another delimiter":   "echo '<<E'; cat <<F\nF\n" + deep + "E\nF\n",
		"a longer delimiter":  "cat <<E+\nE+\n" + deep + "E\nE+\n",
		"only seeming quoted": "echo \"<<'E'\"; cat <<E\n$(" + deep + "E\n",
		"in an expansion":     "cat <<E\n$(\n" + deep + ")\nE\n",
		"in backquotes":       "echo `cat <<'E'\nE`\n" + deep + "E\n`",
		"a forged mark":       "cat <<'E'\n" + cutMark + "'E'\nE\n# <<'E'\n" + deep + "E\n",
	} {
		if err := Parse(line, Context{}).Err; !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// The deepest nests that the limit lets through to the parser must fit in its stack.
func TestDeepestAllowedNests(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	for _, nest := range [][2]string{
		{"", "("}, {"", "$("}, {"", "{ "}, {"", "if "}, {"", "time "}, {"", "${a:-"}, {"", `"$(`}, {"", "a() "},
		{"$((", "("}, {"$((", "!"}, {"$((", "a["}, {"$((", "a="}, {"", "$["}, {"", "${a["},
		{"[[ ", "! "}, {"[[ ", "( "},
	} {
		start := nest[0]
		line := start + strings.Repeat(nest[1], (maxSyntax-syntaxCost(start))/syntaxCost(nest[1]))
		var b budget
		_, _ = b.parse(line, syntax.LangBash)
		if b.err != nil {
			t.Errorf("%q did not reach the parser: %v", nest, b.err)
		}
	}
}
