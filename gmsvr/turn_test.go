package gmsvr

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// crank turns a room by hand, at made-up times, for what does not show on a link.
type crank struct {
	*room
	t    *testing.T
	from *relay
	at   time.Time
}

// pipeLink returns a link's two ends, and the socket under the relay's.
func pipeLink(t *testing.T) (relayEnd, roomEnd *link.Conn, socket net.Conn) {
	near, far := net.Pipe()
	opened := make(chan error)
	go func() {
		var err error
		relayEnd, err = link.Open(near, link.Config{Room: 1, Relay: "a", Secret: testSecret})
		opened <- err
	}()
	roomEnd, err := link.Accept(far, link.Config{Room: 1, Secret: testSecret})
	if err := errors.Join(err, <-opened); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(relayEnd.Close)
	t.Cleanup(roomEnd.Close)
	return relayEnd, roomEnd, near
}

func withCrank(t *testing.T, test func(*testing.T, *crank)) {
	synctest.Test(t, func(t *testing.T) {
		_, conn, socket := pipeLink(t)
		go io.Copy(io.Discard, socket) //nolint:errcheck // it ends with the link
		config := Config{ID: 1, Settings: DefaultSettings(), Log: slog.New(&logLines{})}
		config.Settings.BombDmg = 0 // nobody dies
		c := &crank{room: newRoom(config, time.Now()), t: t, from: newRelay("a", conn), at: time.Now()}
		c.deliver(c.compose(func(*link.Conn) {}))
		test(t, c)
	})
}

func (c *crank) compose(add func(*link.Conn)) *mail {
	sender, receiver, _ := pipeLink(c.t)
	add(sender)
	sender.Heartbeat()
	message, err := receiver.Receive()
	if err != nil {
		c.t.Fatal(err)
	}
	return &mail{from: c.from, message: message}
}

func (c *crank) deliver(m *mail) {
	c.turn(c.at, m)
	<-c.from.handled
	synctest.Wait()
}

func (c *crank) spawnPlayers(n uint32) {
	c.deliver(c.compose(func(conn *link.Conn) {
		for id := range n {
			conn.AddMap(link.OpJoin, id, link.Join{Identity: link.Identity{Player: fmt.Sprint("p", id)}, Token: fmt.Sprint("t", id)})
			conn.AddPacket(link.OpPacket, id, proto.Packet{Type: proto.TypeSpawn})
		}
	}))
}

func bomb(x, y int) proto.Packet {
	return proto.Packet{Type: proto.TypeFire, Body: proto.Fire{X: int16(x), Y: int16(y)}.Append(nil)}
}

func TestIdleRoomWakesOnlyForItsChores(t *testing.T) {
	withCrank(t, func(t *testing.T, c *crank) {
		c.spawnPlayers(3)
		turns := 0
		for end := c.at.Add(time.Minute); c.nextTurn().Before(end); turns++ {
			c.turn(c.nextTurn(), nil)
		}
		if turns > int(time.Minute/choresEvery) {
			t.Fatalf("%d turns in an idle minute", turns)
		}
	})
}

func TestStallDoesNotFastForwardTheFight(t *testing.T) {
	withCrank(t, func(t *testing.T, c *crank) {
		c.spawnPlayers(1)
		c.deliver(c.compose(func(conn *link.Conn) { conn.AddPacket(link.OpPacket, 0, bomb(0, 0)) }))
		c.turn(c.at.Add(time.Hour), nil)
		steps := 0
		for ; !c.world.Idle(); steps++ {
			c.turn(c.at.Add(time.Hour+time.Duration(steps+1)*proto.StepLength), nil)
		}
		if steps != 30-maxCatchUp {
			t.Fatalf("a bomb has %d steps left after a stall", steps)
		}
	})
}

// A relay says OpGone only to the room that a session hears.
func TestStrayPacketsLeaveNoSessionBehind(t *testing.T) {
	withCrank(t, func(t *testing.T, c *crank) {
		c.deliver(c.compose(func(conn *link.Conn) {
			conn.AddPacket(link.OpPacket, 1, proto.Packet{Type: proto.TypeSpawn})
			conn.AddPacket(link.OpPacket, 2, proto.Packet{Type: proto.TypeMove, Body: make([]byte, 8)})
			conn.AddPacket(link.OpPlain, 3, proto.Packet{Type: 0x99})
			conn.Add(link.OpSync, 4, nil)
		}))
		if left := len(c.from.sessions); left > 0 {
			t.Fatalf("%d sessions are left", left)
		}
	})
}
