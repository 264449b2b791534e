package broker

import (
	"errors"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gopherwar/gopherwar/cmd/internal/folderlock"
)

func start(t *testing.T, dir string) *Broker {
	t.Helper()
	b, err := Start(Config{Token: "right", Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestOnlyLoopbackWithTheTokenGetsIn(t *testing.T) {
	b := start(t, t.TempDir())
	defer b.Close()
	if !b.Addr().IP.IsLoopback() || !b.Running() {
		t.Errorf("it listens on %v; running: %v", b.Addr(), b.Running())
	}
	for token, want := range map[string]error{"right": nil, "wrong": nats.ErrAuthorization, "": nats.ErrAuthorization} {
		conn, err := nats.Connect(b.Addr().String(), nats.Token(token))
		if conn.Close(); !errors.Is(err, want) {
			t.Errorf("token %q: got %v, want %v", token, err, want)
		}
	}
}

func TestBucketsOutliveARestart(t *testing.T) {
	dir := t.TempDir()
	for round := range uint64(2) {
		b := start(t, dir)
		conn, err := nats.Connect(b.Addr().String(), nats.Token("right"))
		if err != nil {
			t.Fatal(err)
		}
		js, _ := jetstream.New(conn)
		bucket, err := js.CreateOrUpdateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "b"})
		if err != nil {
			t.Fatal(err)
		}
		if revision, err := bucket.Put(t.Context(), "k", nil); revision != round+1 {
			t.Errorf("round %d: revision %d, %v", round, revision, err)
		}
		conn.Close()
		b.Close()
	}
}

func TestATakenPortOrFolderIsAnError(t *testing.T) {
	dir := t.TempDir()
	b := start(t, dir)
	defer b.Close()
	if _, err := Start(Config{Token: "right", Dir: t.TempDir(), Port: b.Addr().Port}); err == nil || !strings.Contains(err.Error(), b.Addr().String()) {
		t.Errorf("a taken port: %v", err)
	}
	if _, err := Start(Config{Token: "right", Dir: dir}); !errors.Is(err, folderlock.ErrTaken) {
		t.Errorf("a taken folder: %v", err)
	}
}
