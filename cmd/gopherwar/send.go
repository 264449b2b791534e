package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/gopherwar/gopherwar/cmd/internal/send"
	"github.com/gopherwar/gopherwar/cmd/internal/textfile"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

type sendCmd struct {
	clientFlags
	Wait    time.Duration `placeholder:"TIME" default:"500ms" help:"Listen this long after the last packet (default: ${default})."`
	Follow  bool          `short:"f" help:"Listen until Ctrl-C."`
	Packets []string      `arg:"" optional:"" name:"packet" help:"Hex or a readable packet. Without any, they are read from standard input, a line each."`
}

func (*sendCmd) Help() string {
	return `Prints each reply as a line, and exits with 1 if one is an error. Hex names its own server; a readable packet goes to --room.

  gopherwar send 00010001000100030004000a
  gopherwar send --room 2 join 'spawn name=Ann' 'move x=1 y=2'
  gopherwar send --to ws://localhost:5000 rooms
  gopherwar send --follow join
  gopherwar send < packets.txt

The readable packets; every key is optional:

  ` + strings.Join(proto.LineForms(), "\n  ")
}

func (c *sendCmd) Run(ctx context.Context) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	if len(c.Packets) == 0 && term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr, "Type a packet a line, such as 00010001000100030004000a or join. Ctrl-C ends.")
	}
	return withDialAdvice(send.Run(ctx, send.Config{
		To: c.To, Options: options, Room: proto.ServerID(c.Room), Wait: c.Wait, Follow: c.Follow,
		Packets: c.Packets, Input: os.Stdin, Output: os.Stdout, Faults: os.Stderr,
	}))
}

// clientFlags are those of every command that connects to a server as a client.
type clientFlags struct {
	To   string `placeholder:"ADDR" default:"localhost:4040" help:"The server: HOST:PORT, tls://HOST:PORT, or a ws:// or wss:// URL (default: ${default})."`
	Room int    `placeholder:"N" default:"1" help:"The room (default: ${default})."`
	CA   string `name:"ca" placeholder:"FILE" help:"Trust the certificates in this PEM file, in place of the system's."`
}

// options checks the flags, and returns how to connect.
func (f *clientFlags) options() (client.Options, error) {
	if f.Room < int(proto.FirstRoom) || f.Room > int(proto.LastRoom) {
		return client.Options{}, fmt.Errorf("--room is %d, but must be from %d to %d", f.Room, proto.FirstRoom, proto.LastRoom)
	}
	if f.CA == "" {
		return client.Options{}, nil
	}
	// Whoever names a certificate expects encryption, and must not silently go without.
	if scheme, _, _ := strings.Cut(strings.ToLower(f.To), "://"); scheme != "tls" && scheme != "wss" && scheme != "https" {
		return client.Options{}, fmt.Errorf("--ca is for an encrypted connection, but --to is %s; start it with tls:// or wss://", f.To)
	}
	pem, err := textfile.Read(f.CA)
	if err != nil {
		return client.Options{}, fmt.Errorf("--ca: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return client.Options{}, fmt.Errorf("--ca %s holds no PEM certificate; name the server's certificate, or its authority's", f.CA)
	}
	return client.Options{TLS: &tls.Config{RootCAs: roots}}, nil
}

// withDialAdvice adds the cure to the usual reasons for not reaching a server.
func withDialAdvice(err error) error {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("%w; to trust a private certificate, name it with --ca FILE", err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return fmt.Errorf("%w; for a server without a certificate, use HOST:PORT or ws://", err)
	}
	if fault, ok := errors.AsType[*net.OpError](err); ok && fault.Op == "dial" {
		return fmt.Errorf("%w; start a server with `gopherwar`, or give the address that it printed to --to", err)
	}
	return err
}
