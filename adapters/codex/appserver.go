package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"

	"playbook/internal/edit"
)

// AppServerArgs start Codex's app-server without what would reach the network.
func AppServerArgs() []string {
	return []string{
		"app-server", "-c", "analytics.enabled=false", "-c", "features.plugins=false", "-c", "features.apps=false",
		"-c", "skills.bundled.enabled=false",
	}
}

// Hook is a hook as Codex itself lists it.
type Hook struct {
	Key         string // file:event:group:handler
	Command     string
	Enabled     bool
	CurrentHash string
	TrustStatus string // trusted, untrusted, modified or managed
}

// HookList is the hooks that apply in one folder.
type HookList struct {
	Hooks    []Hook
	Warnings []string
}

// ListHooks asks a prepared app-server for the hooks that apply in dir.
func ListHooks(server *exec.Cmd, dir string) (HookList, error) {
	var result struct{ Data []HookList }
	err := Call(server, "hooks/list", map[string][]string{"cwds": {dir}}, &result)
	if err != nil || len(result.Data) != 1 {
		return HookList{}, cmp.Or(err, errors.New("hooks/list gave no list"))
	}
	return result.Data[0], nil
}

// Call starts a prepared app-server, makes one request and lets it end.
func Call(server *exec.Cmd, method string, params, result any) error {
	requests, err := server.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	// It ends when its input does, even with a request unanswered.
	defer func() {
		_ = requests.Close()
		_ = server.Wait()
	}()
	fmt.Fprintf(requests, `{"id":0,"method":"initialize","params":{"clientInfo":{"name":"playbook","version":"0"}}}
{"method":"initialized"}
{"id":1,"method":%q,"params":%s}
`, method, edit.Encode(params))
	decoder := json.NewDecoder(replies)
	for {
		var reply struct {
			ID            int
			Result, Error json.RawMessage
		}
		err := decoder.Decode(&reply)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", method, err)
		case reply.Error != nil:
			return fmt.Errorf("%s: %s", method, reply.Error)
		case reply.ID == 1:
			return json.Unmarshal(reply.Result, result)
		}
	}
}
