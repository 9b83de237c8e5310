package starter

import (
	"regexp"
	"strings"
	"testing"

	"playbook/golden/rig"
)

func TestNamedCommandsAndFlagsExist(t *testing.T) {
	box := rig.NewSandbox(t)
	call := regexp.MustCompile("(?m)(?:`|^ {4,})playbook ([^`\n]+)")
	lowerCase := regexp.MustCompile(`^[a-z][a-z-]*$`)
	checked := 0
	for file, text := range starterFiles(t, "*.md", "*.toml", "*/*.md", "skills/*/SKILL.md") {
		for _, match := range call.FindAllStringSubmatch(text, -1) {
			checked++
			words := strings.Fields(match[1])
			depth := 0
			for depth < len(words) && lowerCase.MatchString(words[depth]) {
				depth++
			}
			// With --help last, the command's flags are parsed and nothing is run.
			help, err := box.Command(rig.Binary(), append(words, "--help")...).CombinedOutput()
			if err != nil || !strings.Contains(string(help), "Usage:\n  playbook "+strings.Join(words[:depth], " ")) {
				t.Errorf("%s names `playbook %s`: %v\n%s", file, match[1], err, help)
			}
		}
	}
	if checked == 0 {
		t.Error("no command was recognised")
	}
}

func TestSkillsFindTheBinaryOffThePath(t *testing.T) {
	location := regexp.MustCompile("`(\"\\$\\{PLAYBOOK_HOME[^`]+)`")
	box := rig.NewSandbox(t)
	box.Playbook("install", "work", "--harness", "bb")
	for file, text := range skillFiles(t) {
		if !strings.Contains(text, "`playbook ") {
			continue
		}
		match := location.FindStringSubmatch(text)
		if match == nil {
			t.Fatalf("%s calls playbook and does not say where it is", file)
		}
		box.Exec("sh", "-c", "PATH=/nowhere; "+match[1]+" --help")
	}
}

func TestSettingsExamplesAreValid(t *testing.T) {
	box := rig.NewSandbox(t)
	for file, text := range starterFiles(t, "AGENTS.md", "skills/*/SKILL.md", "instincts/*") {
		box.Write(file, text)
	}
	examples := regexp.MustCompile(`(?m)^# `).ReplaceAllString(starterFiles(t, "playbook.toml")["playbook.toml"], "")
	box.Write("playbook.toml", examples)
	box.Write("hooks/log-commands.sh", "#!/bin/sh\n")
	if preview := box.Playbook("diff", "--from", ".", "--harness", "claude"); !strings.Contains(preview, "platform") {
		t.Errorf("the examples have no effect:\n%s", preview)
	}
}
