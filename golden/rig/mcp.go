package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"testing"
)

// MCPName is the name to configure the MCP server under. The drivers permit its tools.
const MCPName = "demo"

const mcpArgument = "serve-mcp"

// MCPServer is the command of a stdio MCP server, for tests under MainIsolated.
// Its one tool, ping, answers "pong " and the values of MCP_GREETING and MCP_TOKEN in the server's environment.
func MCPServer(t testing.TB) (program, argument string) {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return program, mcpArgument
}

func serveMCP(in io.Reader, out io.Writer) {
	for decoder := json.NewDecoder(in); ; {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ ProtocolVersion string }
		}
		if decoder.Decode(&request) != nil {
			return
		}
		if request.ID == nil {
			continue // a notification
		}
		answer := `"error":{"code":-32601,"message":"no such method"}`
		switch request.Method {
		case "initialize":
			answer = `"result":{"protocolVersion":` + Quote(request.Params.ProtocolVersion) + `,"capabilities":{"tools":{}},"serverInfo":{"name":"rig","version":"1"}}`
		case "tools/list":
			answer = `"result":{"tools":[{"name":"ping","description":"Answers with a greeting","inputSchema":{"type":"object","properties":{}}}]}`
		case "tools/call":
			answer = `"result":{"content":[{"type":"text","text":` + Quote("pong "+os.Getenv("MCP_GREETING")+" "+os.Getenv("MCP_TOKEN")) + `}]}`
		}
		fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.ID, answer)
	}
}

// Quote writes text as a string that JSON, JavaScript and TOML all read.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
