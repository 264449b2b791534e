package social

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gopherwar/gopherwar/gmsvr/internal/bustest"
	"github.com/gopherwar/gopherwar/proto"
)

func TestAShelfWarnsOnceAndNotOfASingleFailure(t *testing.T) {
	var log strings.Builder
	s := NewShelf[proto.Where](bustest.Start(t).Connect(t), "no name for a bucket", slog.New(slog.NewTextHandler(&log, nil)))
	for try, want := range []int{0, 1, 1} {
		if s.open(false); strings.Count(log.String(), "needs JetStream") != want {
			t.Errorf("after try %d the log is %q", try+1, log.String())
		}
	}
}

func TestShelf(t *testing.T) {
	conn := bustest.Start(t).Connect(t)
	load := func(want string) *Shelf[proto.Where] {
		t.Helper()
		s := NewShelf[proto.Where](conn, "test", slog.New(slog.DiscardHandler))
		s.open(false)
		if got, ok := s.Load(); !ok || fmt.Sprint(got) != want {
			t.Fatalf("loaded %v, %v; want %s", got, ok, want)
		}
		return s
	}
	s := load("map[]")
	s.Put("a.* >", proto.Where{Name: "1"})
	s.Put("b", proto.Where{Name: "2"})
	s.Save()
	s = load("map[a.* >:{1} b:{2}]")
	s.Delete("a.* >")
	s.Save()
	load("map[b:{2}]")

	// NATS loses its files.
	js, err := jetstream.New(conn.NATS())
	if err == nil {
		err = js.DeleteKeyValue(t.Context(), "test")
	}
	if err != nil {
		t.Fatal(err)
	}
	s.Put("c", proto.Where{Name: "3"})
	s.Save()
	s.open(true)
	s.Reconnected()
	s.Tend(epoch)
	load("map[b:{2} c:{3}]")
}
