package worldtest

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/cmd/internal/testserver"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

func TestMain(m *testing.M) {
	// Each test waits on a server of its own, so more can run at once than there are cores. -parallel overrules this.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	testserver.Main(m)
}

// world is a server with two rooms.
type world struct {
	*testserver.Server
	t      *testing.T
	people int
}

func start(t *testing.T, config string) *world {
	t.Parallel()
	file := testserver.WriteFile(t, filepath.Join(t.TempDir(), "world.toml"), config)
	return &world{Server: testserver.Start(t, "--rooms", "2", "--config", file), t: t}
}

func (w *world) patient() context.Context {
	ctx, cancel := context.WithTimeout(w.t.Context(), testserver.Patience)
	w.t.Cleanup(cancel)
	return ctx
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// until polls until got returns what is wanted.
func (w *world) until(want string, got func() string) {
	w.t.Helper()
	for deadline := time.Now().Add(testserver.Patience); ; time.Sleep(20 * time.Millisecond) {
		last := got()
		if last == want {
			return
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("\ngot  %q\nwant %q", last, want)
		}
	}
}

// person is a client that remembers all that it hears, but for the fight.
type person struct {
	*client.Player
	w        *world
	name, id string // id is its player, once it has spawned

	mu      sync.Mutex // guards the rest
	conn    *client.Conn
	packets []proto.Packet
	arrived []bool // for each snapshot, whether its own gopher was in it
}

// watch joins a room. People take turns at TCP and WebSocket.
func (w *world) watch(name string, room proto.ServerID) *person {
	w.t.Helper()
	p, addr := &person{w: w, name: name}, []string{w.TCP, "ws://" + w.HTTP}[w.people%2]
	w.people++
	dial := func(ctx context.Context) (conn *client.Conn, err error) {
		if conn, err = client.Dial(ctx, addr, client.Options{}); err == nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.conn = conn
		}
		return conn, err
	}
	var err error
	p.Player, err = client.Play(w.patient(), client.Config{Room: room, Dial: dial, OnPacket: p.remember})
	w.check(err)
	w.t.Cleanup(p.Close)
	return p
}

// enter joins a room and spawns at x, 300.
func (w *world) enter(name string, room proto.ServerID, x int) *person {
	w.t.Helper()
	p := w.watch(name, room)
	w.check(p.Spawn(w.patient(), proto.Spawn{Name: &name, X: &x, Y: new(300)}))
	p.id = p.World().Me().Player
	return p
}

func (p *person) remember(w *client.World, packet proto.Packet) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if packet.Type == proto.TypeReady {
		p.arrived = append(p.arrived, w.Me() != nil)
	} else if packet.Type > 0xFF || packet.Type == proto.TypeError {
		p.packets = append(p.packets, packet)
	}
}

// heard returns the bodies of a person's packets of one type.
func heard[T any](p *person, t proto.Type) (bodies []T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, packet := range p.packets {
		if packet.Type == t {
			var body T
			p.w.check(proto.DecodeMap(packet.Body, &body))
			bodies = append(bodies, body)
		}
	}
	return bodies
}

func last[T any](p *person, t proto.Type) (body T) {
	if all := heard[T](p, t); len(all) > 0 {
		return all[len(all)-1]
	}
	return body
}

// snapshots returns, for each one so far, whether the person's gopher was in it.
func (p *person) snapshots() []bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.arrived
}

func (p *person) send(requests ...proto.Request) {
	p.w.t.Helper()
	p.w.check(p.Send(requests...))
}

// ask sends a request, and waits for a packet of that type or for its refusal, whose code it returns.
func (p *person) ask(r proto.Request, answer proto.Type) (code proto.Code) {
	p.w.t.Helper()
	p.mu.Lock()
	mark := len(p.packets)
	p.mu.Unlock()
	p.send(r)
	testserver.Until(p.w.t, p.name+"'s answer to "+proto.Describe(r.Packet), func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, packet := range p.packets[mark:] {
			var fault proto.Error
			if packet.Type == proto.TypeError && proto.DecodeMap(packet.Body, &fault) == nil && fault.Type != nil && *fault.Type == r.Type {
				code = fault.Code
			}
			if code != "" || packet.Type == answer {
				return true
			}
		}
		return false
	})
	return code
}

func (p *person) do(r proto.Request, answer proto.Type) {
	p.w.t.Helper()
	if code := p.ask(r, answer); code != "" {
		p.w.t.Fatalf("%s: %s gave %+v", p.name, proto.Describe(r.Packet), last[proto.Error](p, proto.TypeError))
	}
}

// insist repeats a request until a server that is coming back has taken it.
func (p *person) insist(r proto.Request, answer proto.Type) {
	p.w.t.Helper()
	p.w.until("", func() string { return string(p.ask(r, answer)) })
}

func (p *person) refused(want proto.Code, r proto.Request) {
	p.w.t.Helper()
	if got := p.ask(r, 0); got != want {
		p.w.t.Fatalf("%s: %s gave %s, want %s", p.name, proto.Describe(r.Packet), got, want)
	}
}

func (p *person) await(what string, done func(*client.World) bool) {
	p.w.t.Helper()
	if err := p.Wait(p.w.patient(), func(w *client.World) bool { return w.Ready && done(w) }); err != nil {
		p.w.t.Fatalf("%s waited for %s: %v", p.name, what, err)
	}
}

// identify logs in or out, and learns the new player and name.
func (p *person) identify(r proto.Request, answer proto.Type) {
	p.w.t.Helper()
	p.insist(r, answer)
	p.await("its new identity", func(w *client.World) bool { return w.Me() != nil && w.Me().Player != p.id })
	me := p.World().Me()
	p.id, p.name = me.Player, me.Name
}

func (p *person) register(name string) {
	p.w.t.Helper()
	p.identify(client.Register(name, "a long password"), proto.TypeAccount)
}

// drop cuts the connection, and waits for the resume.
func (p *person) drop() {
	p.w.t.Helper()
	p.mu.Lock()
	conn, before := p.conn, len(p.arrived)
	p.mu.Unlock()
	_ = conn.Close()
	testserver.Until(p.w.t, p.name+"'s resume", func() bool { return len(p.snapshots()) > before })
}

// goTo changes rooms. The Player spawns again by itself.
func (p *person) goTo(room proto.ServerID) {
	p.w.t.Helper()
	p.send(client.Join(room, proto.Join{}))
	p.awaitRoom(room)
}

func (p *person) awaitRoom(room proto.ServerID) {
	p.w.t.Helper()
	p.await(fmt.Sprint("room ", room), func(w *client.World) bool { return w.Room == room && w.Alive() })
}

// recruit has each guest join the person's party.
func (p *person) recruit(guests ...*person) {
	p.w.t.Helper()
	for _, guest := range guests {
		before := len(heard[proto.Invited](guest, proto.TypeInvited))
		p.do(client.Party(proto.PartyInvite, guest.id), proto.TypeNotice)
		testserver.Until(p.w.t, "an invitation", func() bool { return len(heard[proto.Invited](guest, proto.TypeInvited)) > before })
		guest.do(client.Party(proto.PartyAccept, last[proto.Invited](guest, proto.TypeInvited).From), proto.TypeParty)
	}
}

// party returns the person's view as "Ann*@1 Bob@2?": the leader is starred, and who is away is queried.
func (p *person) party() string {
	view := last[proto.Party](p, proto.TypeParty)
	var words []string
	for _, m := range view.Members {
		if m.Player == view.Leader {
			m.Name += "*"
		}
		words = append(words, fmt.Sprint(m.Name, "@", m.Room, map[bool]string{true: "?"}[m.Away]))
	}
	return strings.Join(words, " ")
}

func (w *world) wantParty(want string, members ...*person) {
	w.t.Helper()
	for _, p := range members {
		w.until(p.name+": "+want, func() string { return p.name + ": " + p.party() })
	}
}

// online returns the zone server's list as "Ann@1 Bob@2", without watchers.
func (p *person) online() string {
	if code := p.ask(client.Who(proto.Who{}), proto.TypeOnline); code != "" {
		return string(code)
	}
	var words []string
	for _, l := range last[proto.Online](p, proto.TypeOnline).Players {
		if !l.Watching {
			words = append(words, fmt.Sprint(l.Name, "@", l.Room))
		}
	}
	return strings.Join(words, " ")
}
