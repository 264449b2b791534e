package main

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gopherwar/gopherwar/cmd/internal/admin"
	"github.com/gopherwar/gopherwar/cmd/internal/cluster"
	"github.com/gopherwar/gopherwar/cmd/internal/logs"
	"github.com/gopherwar/gopherwar/cmd/internal/secret"
	"github.com/gopherwar/gopherwar/cmd/internal/supervisor"
	"github.com/gopherwar/gopherwar/proto/bus"
)

const (
	// busPatience is how long a supervised part waits for the bus before it says that it is ready anyway.
	busPatience = 2 * time.Second
	// lookEvery is how often a part that runs by hand looks for a bus that has started in its folder.
	lookEvery = 250 * time.Millisecond
)

// memberFlags are those of a part that uses the bus.
type memberFlags struct {
	partFlags
	natsFlags
}

// partSetup is what a supervised part is told.
type partSetup struct {
	Secret string
	NATS   natsFlags
	// Lineage is shared by the children of one run of the supervisor.
	Lineage string
	Data    string
	Log     logs.Style
	// Own is what only this kind of part needs.
	Own any
}

func (s partSetup) with(own any) partSetup {
	s.Own = own
	return s
}

// part is what ties a relay, room or service to the others.
type part struct {
	secret  string
	log     *slog.Logger
	bus     *bus.Conn
	parent  *supervisor.Parent // nil if it runs by hand
	cluster *cluster.Member    // nil without --nats
	lineage string
	node    *admin.Node
	data    string
	flags   *serverFlags // nil under a supervisor
	closers []func()
}

// onClose has f called before all that were added earlier.
func (p *part) onClose(f func()) { p.closers = append(p.closers, f) }

func (p *part) close() {
	for _, f := range slices.Backward(p.closers) {
		f()
	}
}

func connectPart(name string, setup partSetup, log *slog.Logger) (*part, error) {
	conn, err := setup.NATS.connect(name, setup.Secret, log)
	if err != nil {
		return nil, err
	}
	p := &part{secret: setup.Secret, log: log, bus: conn, lineage: setup.Lineage, node: newNode(name, setup.Secret, log), data: setup.Data}
	p.onClose(conn.Close)
	if setup.NATS.NATS != "" {
		p.cluster = &cluster.Member{Bus: conn, Secret: setup.Secret, Log: log}
		p.node.SetStandby(name != relayName) // until it holds its post
	}
	return p, nil
}

func (f *natsFlags) connect(name, secret string, log *slog.Logger) (*bus.Conn, error) {
	return bus.Connect(bus.Options{
		URL: f.NATS, Token: busToken(secret), Name: "gopherwar " + name, Log: log,
		CAFile: f.NATSCA, CertFile: f.NATSCert, KeyFile: f.NATSKey, CredsFile: f.NATSCreds,
	})
}

// busToken does not give the secret away: NATS sends its token in the clear. Credentials in a URL outweigh it.
func busToken(secret string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("bus"))
	return hex.EncodeToString(mac.Sum(nil))
}

// startSupervised reads the part's own setup into own. The caller must go on to watch.
func startSupervised(name string, output io.Writer, own any) (*part, error) {
	setup := partSetup{Own: own}
	parent, err := supervisor.Attach(&setup)
	if err != nil {
		return nil, err
	}
	p, err := connectPart(name, setup, setup.Log.Logger(output, name))
	if err == nil {
		p.parent = parent
	}
	return p, err
}

// watch follows the bus's address, and passes on the others. Its context ends when the supervisor says so.
func (p *part) watch(ctx context.Context, found func(name, addr string)) context.Context {
	return p.parent.Watch(ctx, func(name, addr string) {
		if name == busName {
			p.bus.SetAddress(addr)
		} else if found != nil {
			found(name, addr)
		}
	})
}

// readyWithBus reports once the bus knows the part's subscriptions, so that a player's first request is answered.
func (p *part) readyWithBus() {
	deadline := time.Now().Add(busPatience)
	for !p.bus.Up() && time.Now().Before(deadline) {
		time.Sleep(2 * time.Millisecond)
	}
	if p.bus.NATS().FlushTimeout(max(time.Until(deadline), busPatience/4)) != nil {
		p.log.Warn("the bus does not answer yet; the game goes on without accounts, chat and parties")
	}
	p.parent.Ready("")
}

func (f *serverFlags) findSecret(log *slog.Logger) (string, error) {
	found, source, err := secret.Find(f.SecretFile, f.Data)
	if err == nil {
		log.Info("links use the secret", "from", source)
	}
	return found, err
}

func (f *memberFlags) startByHand(name string, log *slog.Logger) (*part, error) {
	if err := f.checkNATS(); err != nil {
		return nil, err
	}
	found, err := f.findSecret(log)
	if err != nil {
		return nil, err
	}
	p, err := connectPart(name, partSetup{Secret: found, NATS: f.natsFlags, Data: f.Data}, log)
	if err != nil {
		return nil, err
	}
	p.flags = &f.serverFlags
	connected := func() { log.Info("connected to the bus") }
	if p.bus.OnUp(connected); p.bus.Up() { // the first connection may have been quicker
		connected()
	}
	if f.NATS == "" {
		ctx, stop := context.WithCancel(context.Background())
		p.onClose(stop)
		go followAddressFile(ctx, p.bus, busAddressFile(f.Data))
	}
	return p, nil
}

// followAddressFile finds each bus that is started by hand in the same data folder. With none, nothing is dialled.
func followAddressFile(ctx context.Context, conn *bus.Conn, file string) {
	for known := ""; ; {
		if addr, _ := os.ReadFile(file); len(addr) > 0 && string(addr) != known {
			known = string(addr)
			conn.SetAddress(strings.TrimSpace(known))
		}
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return
		}
	}
}
