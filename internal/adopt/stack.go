package adopt

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"playbook/internal/fault"
)

// Stack is a language that the project is written in.
type Stack string

// The stacks that an audit knows.
const (
	Go         Stack = "go"
	JavaScript Stack = "javascript"
	Python     Stack = "python"
	Rust       Stack = "rust"
	TypeScript Stack = "typescript"
)

func (p *Project) stacks() []Stack {
	stacks := []Stack{}
	switch {
	case p.has("tsconfig.json"):
		stacks = append(stacks, TypeScript)
	case p.has("package.json"):
		stacks = append(stacks, JavaScript)
	}
	if p.has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile") {
		stacks = append(stacks, Python)
	}
	if p.has("go.mod") {
		stacks = append(stacks, Go)
	}
	if p.has("Cargo.toml") {
		stacks = append(stacks, Rust)
	}
	return stacks
}

// toolchain is how a project's package manager spells two commands. Each ends in a space, or is empty.
type toolchain struct{ run, addDev string }

func (p *Project) nodeToolchain() toolchain {
	declared, _, _ := strings.Cut(p.packageJSON("").PackageManager, "@")
	switch {
	case declared == "pnpm" || p.inherits("pnpm-lock.yaml"):
		return toolchain{"pnpm run ", "pnpm add -D "}
	case declared == "yarn" || p.inherits("yarn.lock"):
		return toolchain{"yarn run ", "yarn add -D "}
	case declared == "bun" || p.inherits("bun.lock", "bun.lockb"):
		return toolchain{"bun run ", "bun add -d "}
	}
	return toolchain{"npm run ", "npm install -D "}
}

func (p *Project) pythonToolchain() toolchain {
	switch {
	case p.inherits("uv.lock"):
		return toolchain{"uv run ", "uv add --dev "}
	case p.inherits("poetry.lock"):
		return toolchain{"poetry run ", "poetry add --group dev "}
	case p.has("Pipfile"):
		return toolchain{"pipenv run ", "pipenv install --dev "}
	case p.has(".venv/bin/pip"):
		return toolchain{".venv/bin/", ".venv/bin/pip install "}
	}
	return toolchain{"", "pip install "}
}

type packageJSON struct {
	PackageManager string                     `json:"packageManager"`
	Scripts        map[string]json.RawMessage `json:"scripts"` // people keep comments here, as arrays
	ESLintConfig   json.RawMessage            `json:"eslintConfig"`
}

// packageJSON reads the manifest in the folder that prefix names. Without one it is empty.
func (p *Project) packageJSON(prefix string) (manifest packageJSON) {
	name := prefix + "package.json"
	text := []byte(p.read(name))
	if len(text) == 0 {
		return manifest
	}
	err := json.Unmarshal(text, &manifest)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		p.fail(fault.From(err).In(p.path(name)).AtOffset(text, int(syntax.Offset)-1))
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		p.fail(fault.New("unexpected %s", mismatch.Value).In(p.path(name)).AtOffset(text, int(mismatch.Offset)-1))
	}
	return manifest
}

// pythonTool reports whether the pyproject.toml in the folder that prefix names has settings for one of the tools.
func (p *Project) pythonTool(prefix string, tools ...string) bool {
	name := prefix + "pyproject.toml"
	var manifest struct{ Tool map[string]any }
	if err := toml.Unmarshal([]byte(p.read(name)), &manifest); err != nil {
		failure := fault.From(err).In(p.path(name))
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			failure = failure.At(located.Position())
		}
		p.fail(failure)
	}
	for _, tool := range tools {
		if _, ok := manifest.Tool[tool]; ok {
			return true
		}
	}
	return false
}
