// Package code tells the feedback guards about a project's code: which files are source, which files a tool call or a
// shell command edits, and what an edited file held before and after.
package code

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/shell"
)

const (
	sourceExtensions = ".go .py .pyw .pyx .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro " +
		".rs .c .h .cc .cpp .cxx .hpp .hh .cu .m .mm .swift .zig .nim " +
		".java .kt .kts .scala .groovy .clj .cljs .cs .fs .dart " +
		".rb .php .pl .pm .lua .r .jl .ex .exs .erl .hs .ml .elm .sol " +
		".sh .bash .zsh .ps1 .tf .css .scss .sass .less"
	foreignFolders = ".git node_modules vendor third_party site-packages .venv venv __pycache__ dist .next " +
		"__generated__"
)

// Extension is a file name's extension in lower case, with its dot.
func Extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// IsSource tells by its name whether a file holds program code.
func IsSource(name string) bool { return shell.Among(Extension(name), sourceExtensions) }

// IsForeign tells by its path within the project whether a file or folder is other people's code or a tool's output.
func IsForeign(relative string) bool {
	names := strings.Split(filepath.ToSlash(relative), "/")
	return slices.ContainsFunc(names, func(name string) bool { return shell.Among(name, foreignFolders) })
}

// IsOwn tells by its path within the project whether a file is source that the project's people write.
func IsOwn(relative string) bool {
	if !IsSource(relative) || IsForeign(relative) {
		return false
	}
	return !ContainsAny(filepath.Base(relative), ".min.", ".pb.", "_pb2.", ".generated.", ".gen.")
}

// IsGenerated looks for the header that code generators write.
func IsGenerated(text string) bool {
	head := strings.ToLower(text[:min(len(text), 1024)])
	if strings.Contains(head, "@generated") {
		return true
	}
	return strings.Contains(head, "generated") && strings.Contains(head, "do not edit")
}
