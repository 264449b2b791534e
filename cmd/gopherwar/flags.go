package main

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/gopherwar/gopherwar/cmd/internal/logs"
	"github.com/gopherwar/gopherwar/cmd/internal/secret"
)

// serverFlags are those of every server.
type serverFlags struct {
	Config   string `placeholder:"FILE" help:"Read the settings from this TOML file; 'gopherwar config' prints one."`
	Data     string `placeholder:"DIR" default:"gopherwar-data" help:"Keep the server's files in this folder (default: ${default})."`
	LogLevel string `placeholder:"LEVEL" default:"info" enum:"debug,info,warn,error" help:"Log from this level up: debug, info (the default), warn or error."`
}

func (f *serverFlags) level() (level slog.Level) {
	_ = level.UnmarshalText([]byte(f.LogLevel)) // the enum has checked it
	return level
}

// makeDataFolder finds out now, and not in the middle of a game, whether the folder can be written.
func (f *serverFlags) makeDataFolder() error {
	err := os.MkdirAll(f.Data, 0o700)
	if err == nil {
		var trial string
		if trial, err = os.MkdirTemp(f.Data, "trial"); err == nil {
			return os.Remove(trial)
		}
	}
	return fmt.Errorf("--data %s: %w; name a folder that you can write to", f.Data, err)
}

// partFlags are those of a server that a supervisor or a person starts.
type partFlags struct {
	serverFlags
	SecretFile string `placeholder:"FILE" help:"Read the links' secret from this file. Otherwise it comes from GOPHERWAR_SECRET, or from the data folder."`
	// Supervised makes the server take all that it needs from the supervisor's pipe.
	Supervised bool `hidden:""`
}

// partSetup is what every such server needs.
type partSetup struct {
	Secret   string
	LogLevel slog.Level
}

func (f *partFlags) setup(log *slog.Logger) (partSetup, error) {
	found, source, err := secret.Find(f.SecretFile, f.Data)
	if err == nil {
		log.Info("links use the secret", "from", source)
	}
	return partSetup{found, f.level()}, err
}

// openLog returns the queue for a server's log lines.
func openLog() *logs.Queue {
	// A server outlives the reader of its log: Ctrl-C ends the tee of `gopherwar | tee` first.
	signal.Ignore(syscall.SIGPIPE)
	return logs.NewQueue(os.Stderr)
}
