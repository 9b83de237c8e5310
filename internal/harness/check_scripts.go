package harness

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Scripts finds the hooks whose script, in dir, cannot be started. Harnesses then go ahead as if the hook had passed.
func Scripts(p *content.Playbook, dir string) (findings []Finding) {
	for _, name := range content.Names(p.Hooks) {
		script := p.Hooks[name].Program()
		path := filepath.Join(dir, script)
		info, err := os.Stat(path)
		if script == "" || err != nil {
			continue // Composing names a script that is not there.
		}
		report := func(failure *fault.Error) {
			findings = append(findings, Broken.Finding("hook", failure.In(path)))
		}
		if info.IsDir() || info.Mode()&0o100 == 0 && runtime.GOOS != "windows" {
			report(fault.New("hook %s runs this file, which is not executable", name).Try("Run `chmod +x %s` in the rules repo, and commit that.", script))
		}
		text, _ := fsutil.ReadFile(path)
		if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasPrefix(first, []byte("\ufeff#!")) || bytes.HasPrefix(first, []byte("#!")) && bytes.HasSuffix(first, []byte("\r")) {
			report(fault.New("hook %s runs this file, whose #! line has a CRLF ending or a byte order mark", name).At(1, 0).Try("Save it with LF endings and no mark."))
		}
	}
	return findings
}
