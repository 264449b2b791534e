// Package bustest gives the tests of rooms and services a real NATS server, in their own process.
package bustest

import (
	"log/slog"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/gopherwar/gopherwar/proto/bus"
)

const patience = 30 * time.Second

// Bus is a NATS server with JetStream on a free loopback port.
type Bus struct{ *server.Server }

// Start runs a bus until the test ends.
func Start(t testing.TB) Bus {
	t.Helper()
	nats, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, JetStream: true, StoreDir: t.TempDir(),
	})
	if err != nil {
		t.Fatal(err)
	}
	nats.Start()
	t.Cleanup(func() {
		nats.Shutdown()
		nats.WaitForShutdown()
	})
	if !nats.ReadyForConnections(patience) {
		t.Fatal("the bus did not start")
	}
	return Bus{nats}
}

// Connect returns a connection that is up, and is closed when the test ends.
func (b Bus) Connect(t testing.TB) *bus.Conn {
	t.Helper()
	conn, err := bus.Connect(bus.Options{URL: b.ClientURL(), Name: t.Name(), Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	Flush(t, conn)
	return conn
}

// Flush waits until the bus knows of the connection's subscriptions.
func Flush(t testing.TB, conn *bus.Conn) {
	t.Helper()
	if err := conn.NATS().FlushTimeout(patience); err != nil {
		t.Fatal(err)
	}
}
