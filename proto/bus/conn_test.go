package bus

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"go.uber.org/goleak"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 30 * time.Second

type number struct {
	N   int    `json:"n"`
	Pad []byte `json:"pad"`
}

const (
	double  Call[number, number] = "test.double"
	numbers Topic[number]        = "test.numbers"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func next[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return value
}

func startNATS(t *testing.T) *server.Server {
	t.Helper()
	nats, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, Authorization: "token"})
	check(t, err)
	nats.Start()
	t.Cleanup(nats.Shutdown)
	if !nats.ReadyForConnections(patience) {
		t.Fatal("NATS did not start")
	}
	return nats
}

// connect returns a connection with no address yet, and a function that gives it one and waits until it is up.
func connect(t *testing.T) (conn *Conn, moveTo func(net.Addr)) {
	t.Helper()
	conn, err := Connect(Options{Token: "token", Log: slog.New(slog.DiscardHandler)})
	check(t, err)
	t.Cleanup(conn.Close)
	up := make(chan struct{}, 16)
	conn.OnUp(func() { up <- struct{}{} })
	return conn, func(addr net.Addr) {
		conn.SetAddress(addr.String())
		next(t, up)
		check(t, conn.NATS().FlushTimeout(patience))
	}
}

func TestCallsFollowTheBusToItsNewAddress(t *testing.T) {
	t.Parallel()
	asker, moveAsker := connect(t)
	service, moveService := connect(t)
	_, err := double.Serve(service, func(q number, reply func(number)) { reply(number{N: 2 * q.N}) })
	check(t, err)
	for round := range 2 {
		if _, err := double.Await(t.Context(), asker, number{}); !errors.Is(err, errDown) {
			t.Errorf("round %d, with no bus: %v", round, err)
		}
		nats := startNATS(t)
		moveAsker(nats.Addr())
		if _, err := double.Await(t.Context(), asker, number{}); !errors.Is(err, errDown) {
			t.Errorf("round %d, with no server: %v", round, err)
		}
		moveService(nats.Addr())
		if got, err := double.Await(t.Context(), asker, number{N: 21}); got.N != 42 {
			t.Errorf("round %d: got %d, %v", round, got.N, err)
		}
		nats.Shutdown()
	}
}

func TestATopicKeepsItsOrderAndSkipsWhatItCannotRead(t *testing.T) {
	t.Parallel()
	conn, moveTo := connect(t)
	heard := make(chan int, 100)
	_, err := numbers.Subscribe(conn, func(m number) { heard <- m.N })
	moveTo(startNATS(t).Addr())
	check(t, err, conn.NATS().Publish(string(numbers), []byte{0xc1}))
	for n := 1; n <= cap(heard); n++ {
		numbers.Publish(conn, number{N: n})
	}
	for want := 1; want <= cap(heard); want++ {
		if got := next(t, heard); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

func TestAnswersAndDeliveriesKeepTheirOrder(t *testing.T) {
	t.Parallel()
	conn, moveTo := connect(t)
	heard := make(chan string, 2)
	_, receiveErr := ReceiveDeliveries(conn, func(Delivery) { heard <- "delivery" })
	_, serveErr := double.Serve(conn, func(q number, reply func(number)) {
		reply(q)
		Deliveries.Publish(conn, Delivery{})
	})
	check(t, receiveErr, serveErr)
	moveTo(startNATS(t).Addr())
	for range 100 {
		double.Ask(conn, number{}, func(number, error) { heard <- "answer" })
		if first, second := next(t, heard), next(t, heard); first != "answer" || second != "delivery" {
			t.Fatalf("heard the %s, then the %s", first, second)
		}
	}
}

// freezingBus greets one client as NATS does, answers its pings, and reads no more from its first message on.
func freezingBus(t *testing.T) net.Addr {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	go func() {
		conn, err := listener.Accept()
		listener.Close()
		if err != nil {
			return
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, `INFO {"max_payload":1048576}`+"\r\n")
		for last := [4]byte{}; string(last[:]) != "PUB " && err == nil; {
			copy(last[:], last[1:])
			if _, err = conn.Read(last[3:]); string(last[:]) == "PING" {
				_, err = io.WriteString(conn, "PONG\r\n")
			}
		}
		<-t.Context().Done()
	}()
	return listener.Addr()
}

func TestAFrozenBusFailsEveryRequestOnceAndLeavesNone(t *testing.T) {
	t.Parallel()
	if Timeout > 1800*time.Millisecond {
		t.Errorf("a Timeout of %v leaves no time to tell a client within 2 s", Timeout)
	}
	conn, moveTo := connect(t)
	moveTo(freezingBus(t))
	// More than the queue and the kernel's buffers hold. A second answer to one would panic.
	var answers sync.WaitGroup
	for range 2 * maxQueued {
		answers.Add(1)
		double.Ask(conn, number{Pad: make([]byte, 4096)}, func(_ number, err error) {
			if !errors.Is(err, errDown) {
				t.Errorf("got %v", err)
			}
			answers.Done()
		})
	}
	answers.Wait()
	conn.mu.Lock()
	defer conn.mu.Unlock()
	if len(conn.requests) != 0 {
		t.Errorf("%d requests are left", len(conn.requests))
	}
}

func TestARevocationEndsOnlyOlderLoginsInOtherSessions(t *testing.T) {
	cause, other := link.Session{Relay: "a", ID: 1}, link.Session{Relay: "b", ID: 1}
	var revocation Revocation
	check(t, proto.DecodeMap(proto.EncodeMap(Revocation{Player: "ann", Login: 5, Spare: cause}), &revocation))
	for _, c := range []struct {
		identity link.Identity
		session  link.Session
		want     bool
	}{
		{link.Identity{Player: "ann", Login: 4}, other, true},
		{link.Identity{Player: "ann", Login: 4}, cause, false},
		{link.Identity{Player: "ann", Login: 5}, other, false},
		{link.Identity{Player: "bob", Login: 4}, other, false},
	} {
		if revocation.Ends(c.identity, c.session) != c.want {
			t.Errorf("%+v is wrong", c)
		}
	}
}
