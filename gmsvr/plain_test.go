package gmsvr

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

func (c *fakeClient) takeHex() string {
	var words []string
	for _, p := range c.heard {
		words = append(words, hex.EncodeToString(p.Append(nil)))
	}
	c.heard = nil
	return strings.Join(words, " ")
}

func (c *fakeClient) moves(n int) {
	c.via.together(func() {
		for x := range n {
			c.move(x, 0)
		}
	})
}

func TestPlainPacketsAreEchoedAsTheyAreAndLogged(t *testing.T) {
	play(t, func(s *stage) {
		sender, listener := s.relay.connect(), s.room.link("b").connect()
		listener.via.tell(link.OpListen, listener.id, nil)
		const packets = "0001000100030004000a 0001000100030004000a 0002000200130014000a 0003000300230024"
		s.relay.together(func() {
			wire, _ := hex.DecodeString(strings.ReplaceAll(packets, " ", ""))
			for p := range proto.Packets(wire) {
				sender.send(p.Type, p.Body)
			}
			s.relay.tell(link.OpSync, sender.id, nil)
		})
		equal(s, "to the sender", sender.takeHex(), packets)
		equal(s, "synced", sender.synced, true)
		equal(s, "to a listener", listener.takeHex(), packets)
		equal(s, "log", strings.Join(s.room.lines.all(), "|"),
			"mv id=1 (x,y)=(3,4)|mv id=1 (x,y)=(3,4)|jump id=2 (x,y)=(19,20)|skill id=3 (skill_id,to_id)=(35,36)")
	})
}

func TestPlainListenerHearsOfPlayersOnlyTheirMoves(t *testing.T) {
	play(t, func(s *stage) {
		listener := s.relay.connect()
		s.relay.tell(link.OpListen, listener.id, nil)
		ann := s.relay.player(1, 1)
		ann.move(3, 4)
		ann.fire(proto.Bomb, 3, 4)
		s.pass(time.Second)
		equal(s, "heard", listener.takeHex(), "00010400000300040000")
		equal(s, "gophers, with a listener that never moved", len(ann.world.Gophers), 1)
	})
}

func TestPastFiftyLinesASecondACountIsLogged(t *testing.T) {
	play(t, func(s *stage) {
		sender := s.relay.connect()
		sender.moves(80)
		equal(s, "echoes", len(sender.heard), 80)
		equal(s, "lines", len(s.room.lines.all()), 50)
		s.pass(time.Second)
		sender.move(3, 4)
		s.pass(2 * time.Second)
		equal(s, "later lines", strings.Join(s.room.lines.all()[50:], "|"), "30 more plain packets|mv id=7 (x,y)=(3,4)")
	})
}

func TestHeaviestPlainSenderPaysForTheBudget(t *testing.T) {
	play(t, func(s *stage) {
		ann, flooder, honest := s.relay.player(1, 1), s.relay.connect(), s.relay.connect()
		flooder.moves(195)
		equal(s, "within the burst", flooder.closed, "")
		honest.moves(50)
		equal(s, "closed", [2]proto.Code{flooder.closed, honest.closed}, [2]proto.Code{proto.CodeTooFast, ""})
		flooder.moves(500)
		equal(s, "echoes to the honest", len(honest.heard), 50)
		ann.moves(500)
		equal(s, "a player's x, which has no budget", ann.me().X, 499)

		for range 30 {
			s.pass(time.Second)
			honest.moves(100)
		}
		equal(s, "at the budget's rate", honest.closed, "")
	}, withSettings(func(s *Settings) { s.PlainPerSecond = 100 }))
}

func TestVisitorShowsFromItsFirstMoveUntilFiveSecondsAfterItGoes(t *testing.T) {
	play(t, func(s *stage) {
		ann, plain := s.relay.player(1, 1), s.relay.connect()
		plain.send(proto.TypeSkill, make([]byte, 6))
		equal(s, "gophers after a skill", len(ann.world.Gophers), 1)
		plain.move(3, 4)
		plain.send(proto.TypeJump, proto.Move{ID: ann.welcome.ID, X: 0xFFFF, Y: 9}.Append(nil))
		visitor := *ann.world.Gophers[1025]
		equal(s, "visitor", visitor, proto.Entered{ID: 1025, Player: visitor.Player, Name: "#7", X: 1920, Y: 9, Life: 5, Visitor: true})
		equal(s, "the x of the gopher that its label names", ann.me().X, 1)
		equal(s, "players", s.relay.status.Players, 1)
		equal(s, "the next id", s.relay.watcher().welcome.ID, 1026)

		s.pass(time.Minute)
		plain.disconnect()
		s.pass(5 * time.Second)
		equal(s, "gophers after 5 s", len(ann.world.Gophers), 2)
		s.pass(choresEvery)
		equal(s, "gophers a moment later", len(ann.world.Gophers), 1)
	})
}

func TestFullRoomShowsNoVisitorButStillEchoes(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.watcher()
		s.relay.connect().move(1, 1)
		s.relay.connect().move(1, 1)
		equal(s, "visitors", len(ann.world.Gophers), 1)
		ann.spawn(proto.Spawn{})
		plain := s.relay.connect()
		plain.move(1, 1)
		plain.wantTypes(proto.TypeMove)
		equal(s, "gophers", len(ann.world.Gophers), 2)
	}, capacity(1))
}

func TestPlainClientThatJoinsHearsNoMoreEchoes(t *testing.T) {
	play(t, func(s *stage) {
		ann, other := s.relay.connect(), s.relay.connect()
		ann.move(1, 1)
		ann.join(proto.Join{})
		ann.takeTypes()
		other.move(2, 2)
		s.pass(6 * time.Second)
		equal(s, "heard an echo", slices.Contains(ann.takeTypes(), proto.TypeMove), false)
		equal(s, "visitors, its own being gone", len(ann.world.Gophers), 1)
	})
}
