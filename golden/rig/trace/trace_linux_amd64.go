package trace

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"playbook/golden/rig/tree"
)

// writingCalls says, for each system call that changes files, which argument is the descriptor and which the path.
var writingCalls = map[uint64]struct {
	name     string
	fd, path int
}{
	unix.SYS_OPENAT: {"open", 0, 1}, unix.SYS_MKDIRAT: {"mkdir", 0, 1}, unix.SYS_UNLINKAT: {"unlink", 0, 1},
	unix.SYS_RENAMEAT: {"rename", 2, 3}, unix.SYS_RENAMEAT2: {"rename2", 2, 3}, unix.SYS_LINKAT: {"link", 2, 3},
	unix.SYS_SYMLINKAT: {"symlink", 1, 2}, unix.SYS_FCHMODAT: {"chmod", 0, 1}, unix.SYS_FCHMODAT2: {"chmod", 0, 1},
	unix.SYS_UTIMENSAT: {"utime", 0, 1}, unix.SYS_TRUNCATE: {"truncate", -1, 0}, unix.SYS_RMDIR: {"rmdir", -1, 0},
	unix.SYS_WRITE: {"write", 0, -1}, unix.SYS_PWRITE64: {"write", 0, -1}, unix.SYS_FTRUNCATE: {"truncate", 0, -1},
	unix.SYS_FCHMOD: {"chmod", 0, -1}, unix.SYS_FCHOWN: {"chown", 0, -1}, unix.SYS_FSYNC: {"sync", 0, -1},
	unix.SYS_COPY_FILE_RANGE: {"copy", 2, -1}, unix.SYS_SENDFILE: {"copy", 0, -1},
}

// Run runs a command, and asks decide before each system call that would change something under top.
// The command's output must go to a file. It fails only if the command cannot be traced.
func Run(cmd *exec.Cmd, top string, decide func(Write) Verdict) (exitStatus int, err error) {
	runtime.LockOSThread() // Only the thread that started a process may trace it.
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.Ptrace = true
	cmd.SysProcAttr.Setpgid = true
	cmd.Env = append(cmd.Env, "GOMAXPROCS=1") // Idle threads make system calls too, and each one stops the process.
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer cmd.Process.Release() //nolint:errcheck // The loop below has reaped it.
	t := tracer{top: top, pid: cmd.Process.Pid, decide: decide, failing: map[int]syscall.Errno{}}
	return t.follow(), nil
}

type tracer struct {
	top     string
	pid     int
	decide  func(Write) Verdict
	failing map[int]syscall.Errno // by thread
}

// follow ignores the errors of ptrace requests: they mean that the thread has died, which the next wait reports.
func (t *tracer) follow() (exitStatus int) {
	for started := false; ; started = true {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-t.pid, &status, unix.WALL, nil)
		if err == unix.EINTR {
			continue
		}
		tree.Must(err)
		if !status.Stopped() {
			if thread == t.pid {
				return status.ExitStatus()
			}
			continue
		}
		if !started {
			tree.Must(unix.PtraceSetOptions(thread, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_EXITKILL))
		}
		signal := status.StopSignal()
		if signal == unix.SIGTRAP|0x80 {
			t.atCall(thread)
		}
		if signal&^0x80 == unix.SIGTRAP || signal == unix.SIGSTOP {
			signal = 0
		}
		_ = unix.PtraceSyscall(thread, int(signal))
	}
}

func (t *tracer) atCall(thread int) {
	var registers unix.PtraceRegs
	if unix.PtraceGetRegs(thread, &registers) != nil {
		return
	}
	if errno, failing := t.failing[thread]; failing {
		delete(t.failing, thread)
		registers.Rax = -uint64(errno)
		_ = unix.PtraceSetRegs(thread, &registers)
		return
	}
	w, writes := t.describe(thread, &registers)
	if !writes {
		return
	}
	if v := t.decide(w); v != Proceed {
		registers.Orig_rax = ^uint64(0) // No call has this number.
		_ = unix.PtraceSetRegs(thread, &registers)
		t.failing[thread] = syscall.Errno(v)
		if v == Kill {
			tree.Must(unix.Kill(t.pid, unix.SIGKILL))
		}
	}
}

func (t *tracer) describe(thread int, r *unix.PtraceRegs) (w Write, writes bool) {
	call, known := writingCalls[r.Orig_rax]
	args := []uint64{r.Rdi, r.Rsi, r.Rdx, r.R10}
	entering := int64(r.Rax) == -int64(unix.ENOSYS)
	onlyReads := call.name == "open" && args[2]&(unix.O_WRONLY|unix.O_RDWR|unix.O_CREAT) == 0
	if !known || !entering || onlyReads {
		return w, false
	}
	path := ""
	if call.path >= 0 {
		text := make([]byte, 256)
		_, _ = unix.PtracePeekData(thread, uintptr(args[call.path]), text) // It may run past the end of a page, and not of the path.
		text, _, _ = bytes.Cut(text, []byte{0})
		path = string(text)
	}
	if !strings.HasPrefix(path, "/") && call.fd >= 0 {
		opened, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, int32(args[call.fd])))
		path = strings.TrimSuffix(opened+"/"+path, "/")
	}
	path, writes = strings.CutPrefix(path, t.top+"/")
	return Write{call.name, path}, writes
}
