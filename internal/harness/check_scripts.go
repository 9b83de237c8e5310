package harness

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// CheckScripts finds the hooks whose script, in dir, cannot be started. Harnesses then go ahead as if the hook
// had passed.
func CheckScripts(p *content.Playbook, dir string) (findings []Finding) {
	for _, name := range content.Names(p.Hooks) {
		script := p.Hooks[name].Program()
		path := filepath.Join(dir, script)
		info, err := os.Stat(path)
		if script == "" || err != nil {
			continue // Composing names a script that is not there.
		}
		if !isExecutable(info) {
			failure := fault.New("hook %s runs this file, which is not executable", name).In(path).
				Try("Run `chmod +x %s` in the rules repo, and commit that.", script)
			findings = append(findings, Broken.Finding("hook", failure))
		}
		if hasBrokenShebang(path) {
			failure := fault.New("hook %s runs this file, whose #! line has a CRLF ending or a byte order mark", name).
				In(path).At(1, 0).Try("Save it with LF endings and no mark.")
			findings = append(findings, Broken.Finding("hook", failure))
		}
	}
	return findings
}

func isExecutable(info fs.FileInfo) bool {
	return !info.IsDir() && (info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

func hasBrokenShebang(path string) bool {
	raw, _ := fsutil.ReadFile(path) // A file that cannot be read shows no such line.
	text, hasMark := fsutil.CutBOM(raw)
	first, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.HasPrefix(first, []byte("#!")) && (hasMark || bytes.HasSuffix(first, []byte("\r")))
}
