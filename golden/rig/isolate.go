package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"testing"
)

// builtVariable hands the built binary's folder to the isolated copy of the test binary.
const builtVariable = "PLAYBOOK_RIG_BIN"

// MainIsolated is Main for a package that runs harnesses: its tests run in a network namespace that holds only loopback.
func MainIsolated(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == mcpArgument {
		serveMCP(os.Stdin, os.Stdout)
		return
	}
	binDir = os.Getenv(builtVariable)
	if binDir != "" {
		os.Exit(m.Run())
	}
	buildRunAndExit(func() int {
		if Isolated("true").Run() != nil {
			return m.Run() // RequireIsolation stops each test that needs the namespace
		}
		return runIsolatedCopy()
	})
}

func runIsolatedCopy() int {
	tests := Isolated(os.Args...)
	tests.Env = append(os.Environ(), builtVariable+"="+binDir)
	tests.Stdout = os.Stdout
	tests.Stderr = os.Stderr
	err := tests.Run()
	if err == nil {
		return 0
	}
	if _, reported := errors.AsType[*exec.ExitError](err); !reported {
		fmt.Fprintln(os.Stderr, err)
	}
	return 1
}

// Isolated prepares a command to run in a new network namespace that holds only loopback.
func Isolated(command ...string) *exec.Cmd {
	args := []string{"--net", "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"`, "sh"}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-root-user"}, args...)
	}
	return exec.Command("unshare", append(args, command...)...)
}

// RequireIsolation makes the test Unavailable outside the namespace of MainIsolated.
func RequireIsolation(t testing.TB) {
	t.Helper()
	if os.Getenv(builtVariable) == "" {
		Unavailable(t, "harnesses run only in the network namespace of rig.MainIsolated, which needs Linux, unshare and ip")
	}
	if err := CheckIsolation(); err != nil {
		t.Fatal(err)
	}
}

// CheckIsolation fails where this process can reach more than loopback.
func CheckIsolation() error {
	interfaces, err := net.Interfaces()
	for _, network := range interfaces {
		if network.Flags&net.FlagUp != 0 && network.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the namespace should hold only loopback, but has %s", network.Name)
		}
	}
	return err
}
