package gmsvr

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/gopherwar/gopherwar/proto"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const testSecret = "the secret of the tests"

// stage runs real rooms and fake relays in virtual time. Whatever a test does on it has had its effects when it returns.
type stage struct {
	t      *testing.T
	relays []*fakeRelay
	serial uint32 // for sessions, players and tokens
	room   *testRoom
	relay  *fakeRelay
}

type option func(*Config)

func withSettings(change func(*Settings)) option { return func(c *Config) { change(&c.Settings) } }

// play runs a test on a stage where room 1 is live, with one relay.
func play(t *testing.T, test func(*stage), options ...option) {
	synctest.Test(t, func(t *testing.T) {
		s := &stage{t: t}
		s.room = s.startRoom(1, options...)
		s.relay = s.room.link("a")
		test(s)
	})
}

func (s *stage) settle() {
	s.t.Helper()
	synctest.Wait()
	for _, r := range s.relays {
		r.readInbox()
	}
}

// pass lets virtual time go by.
func (s *stage) pass(d time.Duration) {
	s.t.Helper()
	time.Sleep(d)
	s.settle()
}

func equal[T comparable](s *stage, what string, got, want T) {
	s.t.Helper()
	if got != want {
		s.t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// testRoom is a room through all its processes.
type testRoom struct {
	*stage
	config   Config
	listener *pipeListener
	lines    *logLines
	stop     func() // returns when the process has ended
}

func (s *stage) startRoom(id proto.ServerID, options ...option) *testRoom {
	r := &testRoom{stage: s, lines: &logLines{}}
	r.config = Config{ID: id, Secret: testSecret, RestoreWait: DefaultRestoreWait, Settings: DefaultSettings(), Log: slog.New(r.lines)}
	for _, change := range options {
		change(&r.config)
	}
	r.start()
	return r
}

func (r *testRoom) start() {
	r.listener = &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	r.config.Listener = r.listener
	r.config.Incarnation++
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	config := r.config
	running.Go(func() {
		if err := Run(ctx, config); err != nil {
			r.t.Error(err)
		}
	})
	r.stop = func() {
		cancel()
		running.Wait()
	}
	r.t.Cleanup(r.stop)
	synctest.Wait()
}

// crash replaces the room's process by one that no relay has reached yet. The relays hear no last word.
func (r *testRoom) crash() {
	r.settle()
	for _, relay := range r.relays {
		if relay.room == r {
			relay.hangUp()
		}
	}
	r.stop()
	r.start()
}

// relink has the relays dial the room, and waits until it is live.
func (r *testRoom) relink(relays ...*fakeRelay) {
	r.t.Helper()
	for _, relay := range relays {
		relay.dial()
	}
	r.pass(r.config.RestoreWait)
}

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) dial() net.Conn {
	near, far := net.Pipe()
	l.conns <- far
	return near
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

// logLines keeps the messages that are logged at the default level.
type logLines struct {
	mu    sync.Mutex
	lines []string
}

func (l *logLines) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (l *logLines) WithAttrs([]slog.Attr) slog.Handler               { return l }
func (l *logLines) WithGroup(string) slog.Handler                    { return l }

func (l *logLines) Handle(_ context.Context, record slog.Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, record.Message)
	return nil
}

func (l *logLines) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines)
}
