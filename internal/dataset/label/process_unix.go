//go:build unix

package label

import (
	"os/exec"
	"syscall"
)

// runWithChildren runs a command, and leaves none of the processes that it started: a compiler or a solver can outlive its tool.
func runWithChildren(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return err
	}
	defer func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }() // fails if none is left
	return command.Wait()
}
