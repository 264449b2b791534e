// Package testserver runs the real gopherwar program for tests.
// A test package calls Main from its TestMain, and then Start, Launch or Run from its tests.
package testserver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// build compiles the program on first use, so that listing or skipping tests costs nothing.
var build func() (string, error)

// Main runs a package's tests. The program is built once for all of them.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "gopherwar-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	build = sync.OnceValues(func() (string, error) { return compile(dir) })
	m.Run()
}

func compile(dir string) (string, error) {
	args := []string{"build", "-buildvcs=false", "-ldflags=-w", "-o", dir}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	out, err := exec.Command("go", append(args, "github.com/gopherwar/gopherwar/cmd/gopherwar")...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building the program: %w\n%s", err, out)
	}
	return exec.LookPath(filepath.Join(dir, "gopherwar")) // adds .exe on Windows
}

// Command returns a command for the program, in an empty folder of its own.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	if build == nil {
		t.Fatal("call testserver.Main from TestMain")
	}
	program, err := build()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GOPHERWAR_") })
	// By default the race detector holds up every exit for a second.
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0")
	return cmd
}
