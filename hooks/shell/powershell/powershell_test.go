package powershell

import (
	"strings"
	"testing"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"playbook/hooks/shell"
)

// A syntax error in the result would hide every later command from the guards.
func FuzzAsShell(f *testing.F) {
	for _, seed := range []string{
		"if ($?) { git push 2>$null } else { echo \"a`\"b $($x.y)\" }",
		"$env:A = @'\nit's\n'@ | % { (cat a).Count } && b *> c",
		"<# a #> & 'C:\\a b\\c.exe' @{ a = 1 } ${b c}, [int]1 # d",
		`iex "a 'b" | ? { $_ -like "c'*" } | % { "$_" }`,
		"a | ; ) } > \"", "$", "`", "`é", "$x =",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if !utf8.ValidString(line) || strings.Contains(line, shell.Unknown) {
			t.Skip()
		}
		code := strings.ReplaceAll(AsShell(line), shell.Unknown, "${unknown}")
		if _, err := syntax.NewParser().Parse(strings.NewReader(code), ""); err != nil {
			t.Errorf("%q became %q: %v", line, code, err)
		}
	})
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, opener := range []string{"(", "{", `"$(`} {
		line := strings.Repeat(opener, 100_000) + "git reset --hard"
		if shell.Parse(AsShell(line), shell.Context{}).Err == nil {
			t.Errorf("nested %s was analysed", opener)
		}
	}
}
