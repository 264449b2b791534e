package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/gopherwar/gopherwar/cmd/internal/folderlock"
	"github.com/gopherwar/gopherwar/cmd/internal/logs"
	"github.com/gopherwar/gopherwar/cmd/internal/secret"
	"github.com/gopherwar/gopherwar/gmsvr/save"
)

type dataFlag struct {
	Data string `placeholder:"DIR" default:"gopherwar-data" help:"The folder of the server's own files (default: ${default})."`
}

type configFlag struct {
	Config string `placeholder:"FILE" help:"Read the settings from this TOML file; 'gopherwar config' prints one."`
}

// serverFlags are those of every server.
type serverFlags struct {
	dataFlag
	SecretFile string `placeholder:"FILE" help:"Read the secret of the links and the bus from this file. Otherwise it comes from GOPHERWAR_SECRET, or is made up."`
	LogLevel   string `placeholder:"LEVEL" default:"info" enum:"debug,info,warn,error" help:"Log from this level up: debug, info (the default), warn or error."`
	LogFormat  string `placeholder:"FORMAT" default:"text" enum:"text,json" help:"Log for people (text, the default), or a JSON object a line (json)."`
	Admin      string `placeholder:"ADDR" help:"Serve metrics, profiles and operators on this PORT or HOST:PORT (default: loopback, on ${adminPort} or the next free port; for a part alone, on any)."`
}

func (f *serverFlags) style() (style logs.Style) {
	_ = style.Level.UnmarshalText([]byte(f.LogLevel)) // the enum has checked it
	style.JSON = f.LogFormat == "json"
	return style
}

// sayReady prints a text for a person. A log in JSON gets a line with the attributes instead.
func (f *serverFlags) sayReady(log *slog.Logger, text string, attributes ...any) {
	if f.style().JSON {
		log.Info("ready", attributes...)
	} else {
		fmt.Print(text)
	}
}

// takeDataFolder keeps other servers out of the folder, and finds out now, not in the middle of a game, whether it can be written.
func (f *dataFlag) takeDataFolder() (release func(), err error) {
	if f.Data == "" {
		return nil, errors.New("--data is empty; name a folder, or leave the flag out")
	}
	if release, err = folderlock.Take(f.Data); errors.Is(err, folderlock.ErrTaken) {
		return nil, fmt.Errorf("another server is using the folder %s; stop it, or give this one its own with --data DIR", f.Data)
	} else if err == nil {
		var trial string
		if trial, err = os.MkdirTemp(f.Data, "trial"); err == nil {
			return release, os.Remove(trial)
		}
		release()
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	whole, _ := filepath.Abs(f.Data) // it fails only if the working folder is gone
	return nil, fmt.Errorf("cannot write to the data folder %s (%w); name one that you can write to with --data DIR", cmp.Or(whole, f.Data), err)
}

type dbFlag struct {
	DB string `name:"db" placeholder:"URL" help:"Keep accounts in the PostgreSQL database at this postgres:// URL, and not in the data folder. With a password, use the variable."`
}

func (f *dbFlag) database(dataDir string) (save.Database, error) {
	database, err := save.FindDatabase(f.DB, dataDir)
	if err != nil {
		return "", fmt.Errorf("--db: %w", err)
	}
	return database, nil
}

// partFlags are those of a server that a supervisor or a person starts.
type partFlags struct {
	serverFlags
	// Supervised makes the server take all that it needs from the supervisor's pipe. Nobody else passes it.
	Supervised bool `hidden:"" env:"-"`
}

// openLog returns the queue for a server's log lines.
func (f *serverFlags) openLog(process string) *logs.Queue {
	// A server outlives the reader of its log: Ctrl-C ends the tee of `gopherwar | tee` first.
	signal.Ignore(syscall.SIGPIPE)
	return f.style().Queue(os.Stderr, process)
}

func (f *serverFlags) findSecret(log *slog.Logger) (string, error) {
	found, source, err := secret.Find(f.SecretFile, f.Data)
	if err == nil {
		log.Info("links use the secret", "from", source)
	}
	return found, err
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// guardPort refuses a port for other machines unless a person chose the secret, since they cannot know one that is made up here.
func guardPort(flag, host, secretFile string) error {
	if isLoopback(host) || secret.Given(secretFile) {
		return nil
	}
	return fmt.Errorf("%s reaches beyond this machine, so it needs a secret; make one with `openssl rand -hex 16 > secret`, "+
		"and give it to every process with --secret-file or %s", flag, secret.Variable)
}

// memberFlags are those of a part that uses the bus.
type memberFlags struct {
	configFlag
	partFlags
	natsFlags
}
