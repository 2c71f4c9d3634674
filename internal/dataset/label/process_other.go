//go:build !unix

package label

import "os/exec"

func runWithChildren(command *exec.Cmd) error { return command.Run() }
