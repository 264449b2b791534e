// Package tether starts processes that end with the process that started them,
// as far as the operating system allows, and that a terminal's Ctrl-C does not reach.
package tether

import (
	"os/exec"
	"runtime"
)

// Start starts cmd. The channel gets the result of cmd.Wait, and is then closed.
func Start(cmd *exec.Cmd) (<-chan error, error) {
	started, ended := make(chan error), make(chan error, 1)
	go func() {
		// Linux kills the child when the thread that forked it ends, so that thread must stay.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(ended)
		cmd.SysProcAttr = attributes()
		err := cmd.Start()
		started <- err
		if err == nil {
			ended <- cmd.Wait()
		}
	}()
	return ended, <-started
}
