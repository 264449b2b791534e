package gmsvr

import (
	"math"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

func capacity(n int) option { return withSettings(func(s *Settings) { s.Capacity = n }) }

func TestJoinIsWelcomedWithASnapshotThatTheLogContinues(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(100, 100)
		ann.fire(proto.Bomb, 100, 100)
		s.pass(5 * proto.StepLength)
		bob := s.room.link("b").watcher()
		bob.wantTypes(proto.TypeWelcome, proto.TypeEntered, proto.TypeFired, proto.TypeReady)
		equal(s, "welcome", bob.welcome, proto.Welcome{
			Version: 1, Room: 1, ID: 1025, Tick: ann.world.Tick, Rules: proto.DefaultRules(), Resume: bob.token,
		})
		ann.move(5, 6)
		s.pass(3 * proto.StepLength)
		equal(s, "shots", len(bob.world.Shots), 1)
		wantSameWorld(ann, bob)
	})
}

func TestJoinsOfOneMessageShareASnapshot(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(1, 1)
		var bob *fakeClient
		s.relay.together(func() {
			s.relay.watcher()
			bob = s.relay.watcher()
			ann.move(2, 2)
		})
		last := s.relay.messages[len(s.relay.messages)-1]
		equal(s, "snapshots and welcomes", [2]int{last.count(link.OpSnapshot), last.count(link.OpJoined)}, [2]int{1, 2})
		bob.wantTypes(proto.TypeWelcome, proto.TypeEntered, proto.TypeReady)
		wantSameWorld(ann, bob)
	})
}

func TestFailedJoinChangesNothing(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(1, 1)
		ann.takeTypes()
		for _, body := range [][]byte{{0xc1}, {0x81}, proto.EncodeMap(map[string]int{"resume": 1}), proto.EncodeMap(proto.Join{Version: -1})} {
			join := ann.envelope(proto.Join{})
			join.Body = body
			s.relay.tell(link.OpJoin, ann.id, join)
			ann.wantErrors(proto.CodeBadPacket)
		}
		ann.move(2, 2)
		ann.wantTypes(proto.TypeMoved)
	})
}

func TestJoiningAgainIsWatchingAndDoesNotHeal(t *testing.T) {
	play(t, func(s *stage) {
		ann, bob := s.relay.player(500, 500), s.relay.player(0, 0)
		bob.shoot(proto.Bomb, ann)
		before := ann.me()
		ann.join(proto.Join{})
		equal(s, "players", s.relay.status.Players, 1)
		ann.spawn(proto.Spawn{X: new(500), Y: new(500)})
		equal(s, "life", before.Life, 4)
		equal(s, "gopher", ann.me(), before)
	})
}

func TestFullRoomCanBeWatchedAndCountsItsDead(t *testing.T) {
	play(t, func(s *stage) {
		ann, bob, late := s.relay.player(500, 500), s.relay.player(0, 0), s.relay.player(0, 0)
		late.wantErrors(proto.CodeRoomFull)
		bob.shoot(proto.Missile, ann)
		bob.shoot(proto.Bomb, ann)
		equal(s, "life, to a watcher", [2]uint32{uint32(late.sees(ann).Life), late.sees(ann).Deaths}, [2]uint32{0, 1})
		equal(s, "status", s.relay.status, link.Status{Players: 2, Capacity: 2})
		late.spawn(proto.Spawn{})
		late.wantErrors(proto.CodeRoomFull)

		ann.spawn(proto.Spawn{})
		equal(s, "id and life after a death", [2]uint16{ann.me().ID, ann.me().Life}, [2]uint16{1024, 5})
		bob.send(proto.TypeLeave, nil)
		late.spawn(proto.Spawn{})
		equal(s, "life", late.me().Life, 5)
	}, capacity(2))
}

func TestOwnLeftIsTheLastThatALeaverHears(t *testing.T) {
	play(t, func(s *stage) {
		ann, watcher, bob := s.relay.player(0, 0), s.relay.watcher(), s.relay.player(900, 900)
		ann.fire(proto.Bomb, 0, 0)
		token := ann.token
		ann.takeTypes()
		watcher.takeTypes()
		s.relay.together(func() {
			ann.send(proto.TypeLeave, nil)
			watcher.send(proto.TypeLeave, nil)
			bob.move(1, 1)
		})
		s.pass(time.Second)
		ann.wantTypes(proto.TypeMissed, proto.TypeLeft)
		watcher.wantTypes(proto.TypeMissed, proto.TypeLeft, proto.TypeLeft)
		equal(s, "resumed after a leave", s.relay.resume(token).welcome.Resumed, false)
		ann.spawn(proto.Spawn{})
		ann.wantErrors(proto.CodeNotJoined)
	})
}

func TestIDsGoInTurnAndWrapAroundThoseInUse(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.watcher()
		s.relay.watcher().send(proto.TypeLeave, nil)
		s.relay.watcher().disconnect()
		equal(s, "the id after 1024 to 1026", s.relay.watcher().welcome.ID, 1027)

		s.room.crash()
		h := decode[header](s, s.relay.state.Entries[headerKey])
		equal(s, "the saved turn", h.LastID, 1027)
		h.LastID = math.MaxUint16 - 1
		s.relay.state.Entries[headerKey] = proto.EncodeMap(h)
		s.room.relink(s.relay)
		equal(s, "the first id", ann.welcome.ID, 1024)
		for _, want := range []uint16{math.MaxUint16, 1025, 1028} {
			equal(s, "id", s.relay.watcher().welcome.ID, want)
		}
	})
}

func TestBadPacketIsAnsweredToItsSenderAlone(t *testing.T) {
	play(t, func(s *stage) {
		ann, watcher, plain := s.relay.player(0, 0), s.relay.watcher(), s.relay.connect()
		ann.fire(proto.Missile, 0, 0)
		watcher.takeTypes()
		for _, c := range []struct {
			from *fakeClient
			typ  proto.Type
			body []byte
			want proto.Code
		}{
			{ann, 0x99, nil, proto.CodeUnknownType},
			{ann, proto.TypeWelcome, nil, proto.CodeUnknownType},
			{ann, proto.TypeSpawn, nil, proto.CodeRefused},
			{ann, proto.TypeFire, []byte{1, 0, 0, 9, 0, 9}, proto.CodeRefused},
			{ann, proto.TypeFire, []byte{0, 4, 0, 0, 0, 0}, proto.CodeBadPacket},
			{ann, proto.TypeFire, []byte{0}, proto.CodeBadPacket},
			{ann, proto.TypeCharge, []byte{3}, proto.CodeBadPacket},
			{ann, proto.TypeLeave, []byte{0}, proto.CodeBadPacket},
			{s.relay.watcher(), proto.TypeSpawn, []byte{0x81, 0xa1, 'x', 0xa1, 'y'}, proto.CodeBadPacket},
			{plain, proto.TypeSpawn, nil, proto.CodeNotJoined},
			{plain, proto.TypeLeave, nil, proto.CodeNotJoined},
			{plain, proto.TypeCharge, []byte{1}, proto.CodeNotJoined},
			{plain, proto.TypeFire, make([]byte, 6), proto.CodeNotJoined},
		} {
			c.from.send(c.typ, c.body)
			if e := c.from.errors; len(e) != 1 || e[0].Code != c.want || *e[0].Server != 1 || *e[0].Type != c.typ {
				t.Errorf("type %#x with body %x gets %v, want a %s that names it", c.typ, c.body, e, c.want)
			}
			c.from.errors = nil
		}
		watcher.wantTypes()
	})
}

func TestJoinedClientSteersOnlyItsOwnLivingGopher(t *testing.T) {
	play(t, func(s *stage) {
		ann, bob, watcher := s.relay.player(10, 10), s.relay.player(20, 20), s.relay.watcher()
		watcher.takeTypes()
		watcher.move(1, 1)
		watcher.fire(proto.Bomb, 1, 1)
		watcher.send(proto.TypeCharge, []byte{1})
		watcher.wantTypes()

		bob.send(proto.TypeJump, proto.Move{ID: ann.welcome.ID, X: 0xFFFB, Y: 30}.Append(nil))
		equal(s, "the other's x", watcher.sees(ann).X, 10)
		equal(s, "its own place, from a negative x", [2]int16{watcher.sees(bob).X, watcher.sees(bob).Y}, [2]int16{0, 30})
		equal(s, "lines at the default level", len(s.room.lines.all()), 0)
	})
}

func TestAJoinNamesAWatcherButNotAPlayerOrAnAccount(t *testing.T) {
	play(t, func(s *stage) {
		guest, account := s.relay.connect(), s.relay.connect()
		account.identity.Account = "Bob"
		for c, want := range map[*fakeClient]string{guest: "Ann_Lee", account: "Bob"} {
			c.join(proto.Join{Name: " Ann Lee\n"})
			c.spawn(proto.Spawn{})
			equal(s, "the name", c.me().Name, want)
		}
		back := s.relay.connect()
		back.join(proto.Join{Resume: guest.token, Name: "Eve"})
		equal(s, "the name after a resume in the fight", back.me().Name, "Ann_Lee")
	})
}
