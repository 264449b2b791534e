package gmsvr

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
)

func TestSuccessorBringsEveryoneBack(t *testing.T) {
	play(t, func(s *stage) {
		ann, dead, held, watcher := s.relay.player(0, 0), s.relay.player(500, 500), s.relay.player(900, 900), s.relay.watcher()
		ann.shoot(proto.Bomb, held)
		held.disconnect()
		ann.shoot(proto.Missile, dead)
		ann.shoot(proto.Bomb, dead)
		ann.move(70, 80)
		s.pass(900 * time.Millisecond)
		before := watcher.world.Clone()
		equal(s, "kills", ann.me().Kills, 1)

		s.room.crash()
		s.room.relink(s.relay)
		equal(s, "welcomes and resumed", [2]any{watcher.welcomes, watcher.welcome.Resumed}, [2]any{2, true})
		equal(s, "the same gophers", reflect.DeepEqual(watcher.world.Gophers, before.Gophers), true)
		equal(s, "the held seat's gopher", s.relay.resume(held.token).me(), held.me())
		equal(s, "the next id", s.relay.watcher().welcome.ID, 1028)
	})
}

func TestCrashDoesNotReloadTheMissile(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(0, 0)
		ann.fire(proto.Missile, 0, 0)
		s.room.crash()
		s.room.relink(s.relay)
		ann.fire(proto.Missile, 0, 0)
		ann.wantErrors(proto.CodeRefused)
	})
}

func TestSuccessorTakesTheNewestOfferWhole(t *testing.T) {
	for _, staleFirst := range []bool{true, false} {
		play(t, func(s *stage) {
			stale := s.room.link("stale")
			ann, bob, leaver := s.relay.player(500, 500), s.relay.player(0, 0), s.relay.player(900, 900)
			leaverToken := leaver.token
			equal(s, "the relays hold the same", reflect.DeepEqual(stale.state, s.relay.state), true)
			stale.cut()
			leaver.send(proto.TypeLeave, nil)
			bob.shoot(proto.Bomb, ann)

			s.room.crash()
			first, second := s.relay, stale
			if staleFirst {
				first, second = second, first
			}
			first.dial()
			s.pass(DefaultRestoreWait - time.Millisecond)
			s.room.relink(second)
			equal(s, "life", ann.me().Life, 4)
			equal(s, "a seat that only the older offer has", stale.resume(leaverToken).welcome.Resumed, false)
			equal(s, "the relays hold the same", reflect.DeepEqual(stale.state, s.relay.state), true)
		})
	}
}

func TestSuccessorOutranksItsPredecessorThoughTheClockWentBack(t *testing.T) {
	play(t, func(s *stage) {
		s.relay.player(1, 1)
		before := s.relay.state.Stamp
		s.room.config.Incarnation = 0
		s.room.crash()
		s.room.relink(s.relay)
		equal(s, "newer", s.relay.state.Stamp.After(before), true)
	}, func(c *Config) { c.Incarnation = 1000 })
}

func TestLiveRoomTakesNoRestore(t *testing.T) {
	play(t, func(s *stage) {
		late := s.room.link("late")
		ann := s.relay.player(500, 500)
		token := ann.token
		late.cut()
		ann.send(proto.TypeLeave, nil)
		late.state.Stamp.Incarnation += 100
		s.room.relink(late)
		equal(s, "the relays hold the same", reflect.DeepEqual(late.state, s.relay.state), true)
		equal(s, "resumed", late.resume(token).welcome.Resumed, false)
	})
}

func TestDamagedTicketCostsOneSeatAndIsLogged(t *testing.T) {
	play(t, func(s *stage) {
		ann, bob := s.relay.player(1, 1), s.relay.player(2, 2)
		s.room.crash()
		s.relay.state.Entries[uint32(bob.welcome.ID)] = []byte{0x81}
		s.room.relink(s.relay)
		equal(s, "resumed", [2]bool{ann.welcome.Resumed, bob.welcome.Resumed}, [2]bool{true, false})
		equal(s, "logged", slices.Contains(s.room.lines.all(), "a seat is lost"), true)
	})
}

func TestStoppedRoomHandsOverExactPlaces(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(1, 1)
		ann.move(123, 456)
		before, start := ann.me(), time.Now()
		s.room.stop()
		equal(s, "stopped in time", time.Since(start) < 5*time.Second, true)
		s.room.crash()
		s.room.relink(s.relay)
		equal(s, "welcomes", ann.welcomes, 2)
		equal(s, "gopher", ann.me(), before)
	})
}

func TestRoomStopsWhileItWaitsForOffers(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(1, 1)
		s.room.crash()
		s.relay.dial()
		s.room.stop()
		s.room.crash()
		s.room.relink(s.relay)
		equal(s, "resumed", [2]any{ann.welcomes, ann.welcome.Resumed}, [2]any{2, true})
	})
}
