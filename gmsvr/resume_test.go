package gmsvr

import (
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

func TestResumeThroughAnyRelayBringsTheSameGopherBack(t *testing.T) {
	for name, end := range map[string]func(*fakeClient){
		"the client goes": (*fakeClient).disconnect,
		"the relay dies":  func(c *fakeClient) { c.via.cut() },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				other := s.room.link("b")
				ann, bob := s.relay.watcher(), other.player(0, 0)
				ann.spawn(proto.Spawn{Name: new("Ann"), X: new(500), Y: new(500)})
				bob.shoot(proto.Bomb, ann)
				ann.move(600, 700)
				before := ann.me()
				end(ann)
				equal(s, "while it is held", bob.sees(ann), proto.Entered{})
				equal(s, "players", other.status.Players, 1)

				s.pass(30 * time.Second)
				back := other.resume(ann.token)
				equal(s, "resumed", back.welcome.Resumed, true)
				equal(s, "identity", back.identity, ann.identity)
				equal(s, "gopher", back.me(), before)
				s.pass(time.Minute)
				equal(s, "to the other, after the hold's end", bob.sees(ann), before)
			})
		})
	}
}

func TestExpiredSeatIsGoneEverywhere(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(1, 1)
		ann.disconnect()
		s.pass(31 * time.Second)
		equal(s, "bytes of its ticket", len(s.relay.state.Entries[1024]), 0)
		late := s.relay.resume(ann.token)
		late.wantErrors()
		equal(s, "resumed", late.welcome.Resumed, false)
		equal(s, "id", late.welcome.ID, 1025)
		equal(s, "has the old token", late.token == ann.token, false)
	})
}

func TestResumeDoesNotReloadTheMissile(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(1, 1)
		ann.fire(proto.Missile, 1, 1)
		ann.disconnect()
		back := s.relay.resume(ann.token)
		s.pass(44 * proto.StepLength)
		back.fire(proto.Missile, 1, 1)
		back.wantErrors(proto.CodeRefused)
		s.pass(proto.StepLength)
		back.fire(proto.Missile, 1, 1)
		back.wantErrors()
	})
}

func TestResumeIntoAFullRoomWatchesAndIsTold(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(1, 1)
		ann.disconnect()
		s.relay.player(2, 2)
		back := s.relay.resume(ann.token)
		back.wantTypes(proto.TypeWelcome, proto.TypeEntered, proto.TypeReady, proto.TypeError)
		back.wantErrors(proto.CodeRoomFull)
		equal(s, "id", back.welcome.ID, ann.welcome.ID)
	}, capacity(1))
}

func TestNewestConnectionWins(t *testing.T) {
	play(t, func(s *stage) {
		old := s.relay.player(1, 1)
		old.send(proto.TypeCharge, []byte{2})
		newer := s.room.link("b").resume(old.token)
		equal(s, "the old one", old.closed, proto.CodeReplaced)
		old.takeTypes()
		old.move(9, 9)
		old.send(proto.TypeLeave, nil)
		newer.move(2, 1)
		old.wantTypes()
		old.disconnect()
		equal(s, "gopher", newer.me(), proto.Entered{ID: 1024, Player: old.identity.Player, Name: "guest", X: 2, Y: 1, Life: 5})
		equal(s, "players", s.relay.status.Players, 1)
	})
}

func TestCutLinkRejoinsExceptForWhoeverWasReplacedMeanwhile(t *testing.T) {
	play(t, func(s *stage) {
		ann, bob := s.relay.player(1, 1), s.relay.player(2, 2)
		s.relay.cut()
		newer := s.room.link("b").resume(bob.token)
		s.room.relink(s.relay)
		equal(s, "welcomes and resumed", [2]any{ann.welcomes, ann.welcome.Resumed}, [2]any{2, true})
		equal(s, "closed", [2]proto.Code{bob.closed, newer.closed}, [2]proto.Code{proto.CodeReplaced, ""})
		equal(s, "gophers", len(ann.world.Gophers), 2)
		wantSameWorld(ann, newer)
	})
}

func TestRelayThatLinksAgainFirstDoublesNobody(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(1, 1)
		again := s.room.newRelay(s.relay.name)
		back := &fakeClient{stage: s, via: again, id: ann.id, identity: ann.identity, token: ann.token}
		again.clients[back.id] = back
		s.room.relink(again)
		equal(s, "the old link has ended", s.relay.ended, true)
		equal(s, "gopher", back.me(), ann.me())
		equal(s, "players", again.status.Players, 1)
	})
}

func TestSilentRelayIsDropped(t *testing.T) {
	play(t, func(s *stage) {
		conn, err := link.Open(s.room.listener.dial(), link.Config{Room: 1, Relay: "frozen", Secret: testSecret})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		conn.AddMap(link.OpJoin, 1, s.relay.connect().envelope(proto.Join{}))
		conn.AddPacket(link.OpPacket, 1, proto.Packet{Type: proto.TypeSpawn})
		conn.Flush()
		s.settle()
		ann := s.relay.player(1, 1)
		ann.move(2, 2)
		equal(s, "x, beside a relay that does not read", ann.me().X, 2)
		equal(s, "gophers", len(ann.world.Gophers), 2)
		s.pass(link.Timeout)
		equal(s, "gophers after the timeout", len(ann.world.Gophers), 1)
	})
}

func TestFloodOfHeldSeatsCostsOnlyTheFlooder(t *testing.T) {
	play(t, func(s *stage) {
		visit := func(address string, spawn bool) *fakeClient {
			c := s.relay.connect()
			c.address = address
			if c.join(proto.Join{Name: address}); spawn {
				c.spawn(proto.Spawn{})
			}
			c.disconnect()
			return c
		}
		ann, watcher, first := visit("ann", true), visit("watcher", false), visit("flooder", true)
		var last *fakeClient
		for range 10 {
			last = visit("flooder", true)
		}
		equal(s, "saved seats", len(s.relay.state.Entries)-1, 3)
		for c, kept := range map[*fakeClient]bool{ann: true, watcher: false, first: false, last: true} {
			equal(s, c.address+" resumed", s.relay.resume(c.token).welcome.Resumed, kept)
		}
	}, withSettings(func(s *Settings) { s.HeldSeats = 3 }))
}

func TestReplacedSessionCannotTakeTheSeatBack(t *testing.T) {
	play(t, func(s *stage) {
		old := s.relay.player(1, 1)
		newer := s.room.link("b").resume(old.token)
		old.join(proto.Join{Resume: old.token}) // it was on its way
		equal(s, "closed", [2]proto.Code{old.closed, newer.closed}, [2]proto.Code{proto.CodeReplaced, ""})
	})
}

func TestRejoinWithAForgottenTokenDoesNotOustItsPlayer(t *testing.T) {
	play(t, func(s *stage) {
		stale := s.relay.player(1, 1)
		s.relay.cut()
		newer := s.room.link("b").resume(stale.token)
		newer.send(proto.TypeLeave, nil)
		newer.join(proto.Join{})
		s.room.relink(s.relay)
		equal(s, "closed", [2]proto.Code{stale.closed, newer.closed}, [2]proto.Code{proto.CodeReplaced, ""})
	})
}

func TestAShorterHoldAppliesAtOnce(t *testing.T) {
	play(t, func(s *stage) {
		reload := make(chan Settings)
		s.room.config.Reload = reload
		s.room.crash()
		s.room.relink(s.relay)
		before, after := s.relay.player(1, 1), s.relay.player(2, 2)
		before.disconnect()
		reload <- DefaultSettings()
		after.disconnect()
		s.pass(31 * time.Second)
		equal(s, "resumed", [2]bool{s.relay.resume(before.token).welcome.Resumed, s.relay.resume(after.token).welcome.Resumed}, [2]bool{})
	}, withSettings(func(s *Settings) { s.HoldSeconds = 3600 }))
}
