// Package socialtest plays the rooms and the relay for a chat or zone server under test, over a real bus.
package socialtest

import (
	"context"
	"flag"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gopherwar/gopherwar/gmsvr/internal/bustest"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/link"
)

const patience = 20 * time.Second

// Main runs a package's tests, all at once since they mostly wait, and checks that no goroutine is left.
func Main(m *testing.M) {
	if err := flag.Set("test.parallel", "16"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

// Stage is everything around a server. Its rooms repeat their rosters and obey party notices, as real ones do.
type Stage struct {
	Conn *bus.Conn
	t    *testing.T
	bus  bustest.Bus

	mu      sync.Mutex // guards the rest
	rooms   map[proto.ServerID]map[string]bus.Present
	heard   map[string][]proto.Packet
	deaf    map[string]bool
	carried int
}

// New returns a stage with rooms 1 and 2. It runs the test in parallel, since a new server waits a second for the rooms.
func New(t *testing.T) *Stage {
	t.Parallel()
	s := &Stage{
		t: t, bus: bustest.Start(t), heard: map[string][]proto.Packet{}, deaf: map[string]bool{},
		rooms: map[proto.ServerID]map[string]bus.Present{1: {}, 2: {}},
	}
	s.Conn = s.bus.Connect(t)
	_, err := bus.ReceiveDeliveries(s.Conn, s.deliver)
	s.check(err)
	for room := range s.rooms {
		_, err = bus.Parties(room).Subscribe(s.Conn, func(notice bus.PartyNotice) {
			for player, party := range notice.Players {
				s.edit(room, player, func(p *bus.Present) { p.Party = party })
			}
		})
		s.check(err)
	}
	bustest.Flush(t, s.Conn)
	var chores sync.WaitGroup
	t.Cleanup(chores.Wait)
	chores.Go(func() {
		for tick := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-tick:
				s.report()
			case <-t.Context().Done():
				return
			}
		}
	})
	return s
}

func (s *Stage) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Store leaves a record in a bucket, byte for byte, as an earlier server would have.
func (s *Stage) Store(bucket, key, record string) {
	s.t.Helper()
	kv, err := s.Conn.Bucket(s.t.Context(), bucket, time.Hour)
	if err == nil {
		_, err = kv.PutString(s.t.Context(), key, record)
	}
	s.check(err)
}

// DisableStorage makes the bus one without JetStream.
func (s *Stage) DisableStorage() { s.check(s.bus.DisableJetStream()) }

// Run starts a server on a connection of its own, and waits until it is ready.
func (s *Stage) Run(run func(ctx context.Context, conn *bus.Conn, ready func()) error) (stop func()) {
	s.t.Helper()
	ctx, cancel := context.WithCancel(s.t.Context())
	conn, ready, ended := s.bus.Connect(s.t), make(chan struct{}), make(chan error, 1)
	go func() { ended <- run(ctx, conn, func() { close(ready) }) }()
	select {
	case <-ready:
	case err := <-ended:
		s.t.Fatal("the server ended:", err)
	}
	stop = sync.OnceFunc(func() {
		cancel()
		s.check(<-ended)
		bustest.Flush(s.t, conn)
	})
	s.t.Cleanup(stop)
	return stop
}

func (s *Stage) report() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for room, seats := range s.rooms {
		if len(seats) > 0 {
			bus.Rosters.Publish(s.Conn, bus.Roster{Room: room, Whole: true, Players: slices.Collect(maps.Values(seats))})
		}
	}
}

// Change publishes a change of a room's roster.
func (s *Stage) Change(room proto.ServerID, gone []string, seats ...bus.Present) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, player := range gone {
		delete(s.rooms[room], player)
	}
	for _, seat := range seats {
		s.rooms[room][seat.Player] = seat
	}
	bus.Rosters.Publish(s.Conn, bus.Roster{Room: room, Players: seats, Gone: gone})
}

// Spawn seats gophers whose names are their players.
func (s *Stage) Spawn(room proto.ServerID, players ...string) {
	for _, player := range players {
		s.Change(room, nil, bus.Present{Player: player, Name: player, Playing: true})
	}
}

// Seat returns a player's seat and its room, which is 0 if it has none.
func (s *Stage) Seat(player string) (bus.Present, proto.ServerID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for room, seats := range s.rooms {
		if seat, found := seats[player]; found {
			return seat, room
		}
	}
	return bus.Present{}, 0
}

// Edit changes a player's seat.
func (s *Stage) Edit(player string, edit func(*bus.Present)) {
	_, room := s.Seat(player)
	s.edit(room, player, edit)
}

func (s *Stage) edit(room proto.ServerID, player string, edit func(*bus.Present)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seat, found := s.rooms[room][player]; found {
		edit(&seat)
		s.rooms[room][player] = seat
		bus.Rosters.Publish(s.Conn, bus.Roster{Room: room, Players: []bus.Present{seat}})
	}
}

// Login gives a player's seat to an account.
func (s *Stage) Login(player, account string) {
	seat, room := s.Seat(player)
	seat.Player, seat.Name, seat.Former, seat.Account = account, account, player, true
	s.Change(room, []string{player}, seat)
}

// Crash has a room fall silent, and returns its seats.
func (s *Stage) Crash(room proto.ServerID) []bus.Present {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.rooms[room])
	return slices.Collect(maps.Values(s.rooms[room]))
}

// Deafen has a player's deliveries lost, or no longer.
func (s *Stage) Deafen(player string, deaf bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deaf[player] = deaf
}

func (s *Stage) deliver(d bus.Delivery) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.carried++
	for _, player := range d.Players {
		if !s.deaf[player] {
			s.heard[player] = append(s.heard[player], cut(d.Packets)...)
		}
	}
}

// Deliveries counts those so far.
func (s *Stage) Deliveries() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.carried
}

func cut(stream []byte) (packets []proto.Packet) {
	for len(stream) > 0 {
		p, n, err := proto.CutPacket(stream)
		if n == 0 || err != nil {
			panic("the server has sent a broken packet")
		}
		packets, stream = append(packets, p), stream[n:]
	}
	return packets
}

// Ask sends a player's request from the room of its seat, and returns the code of a refusal.
// Whatever the request causes has been heard by then.
func (s *Stage) Ask(player string, r proto.Request) proto.Code {
	_, room := s.Seat(player)
	return s.AskFrom(room, player, r)
}

// AskFrom is Ask for a relay that knows more than the rosters. Any goroutine may call it.
func (s *Stage) AskFrom(room proto.ServerID, player string, r proto.Request) proto.Code {
	envelope := bus.Envelope{Identity: link.Identity{Player: player}, Room: room, Type: r.Type, Body: r.Body}
	answer, err := bus.Service(r.Server).Await(s.t.Context(), s.Conn, envelope)
	if err != nil {
		return proto.CodeServiceDown
	}
	var refusal proto.Error
	packets := cut(answer.Packets)
	if len(packets) == 1 && packets[0].Type == proto.TypeError && proto.DecodeMap(packets[0].Body, &refusal) == nil {
		return refusal.Code
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard[player] = append(s.heard[player], packets...)
	return ""
}

// Do is Ask for a request that must succeed.
func (s *Stage) Do(player string, r proto.Request) {
	s.t.Helper()
	s.Want("", player, r)
}

// Want is Ask for a request that must be refused with that code.
func (s *Stage) Want(code proto.Code, player string, r proto.Request) {
	s.t.Helper()
	if got := s.Ask(player, r); got != code {
		s.t.Fatalf("%s: %s gave %q, want %q", player, proto.Describe(r.Packet), got, code)
	}
}

// Heard returns the bodies of all packets of a type that a player has heard.
func Heard[T any](s *Stage, player string, t proto.Type) (bodies []T) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.heard[player] {
		if p.Type == t {
			var body T
			s.check(proto.DecodeMap(p.Body, &body))
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// Last returns the last of Heard, or the zero value.
func Last[T any](s *Stage, player string, t proto.Type) (body T) {
	s.t.Helper()
	if all := Heard[T](s, player, t); len(all) > 0 {
		return all[len(all)-1]
	}
	return body
}

// Until polls until got returns what is wanted.
func (s *Stage) Until(want string, got func() string) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); got() != want; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("got %q, want %q", got(), want)
		}
	}
}
