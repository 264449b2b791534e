package gmsvr

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/link"
)

// firstState returns a room's State as the first release left it with its relays. Every later release must carry on
// from it, so the file is never made anew.
func firstState(t *testing.T) link.State {
	text, err := os.ReadFile("testdata/state-1.txt")
	if err != nil {
		t.Fatal(err)
	}
	state := link.State{Stamp: link.Stamp{Incarnation: 7, Step: 900}, Entries: map[uint32][]byte{}}
	for line := range strings.Lines(string(text)) {
		var key uint32
		var value []byte
		if _, err := fmt.Sscanf(line, "%d %x", &key, &value); err != nil {
			t.Fatal(err)
		}
		state.Entries[key] = value
	}
	return state
}

// firstTickets are those of firstState. Between them they set every field.
func firstTickets() (playing, moved ticket) {
	rules := proto.DefaultRules()
	rules.MaxLife = 9
	playing = ticket{
		Version: 1, ID: 1030, Token: "ann's token", Identity: link.Identity{Player: "ann", Account: "アン", Login: 4},
		Holder: link.Session{Relay: "relay-1", ID: 77}, Playing: true, Rules: &rules, Moves: 2, Former: "guest-1", Party: "party-1",
		Gopher: war.Record{
			Name: "アン", X: 300, Y: 1000, Life: 7, Kills: 11, Deaths: 12, Bag: war.Bag{2, 1}, Reload: 40, Cooldowns: [8]uint16{0, 250},
			Tally: war.Tally{Kills: 6, Deaths: 5, Streak: 2, BestStreak: 3, Shots: 70, Hits: 30},
		},
		Stint: stint{ID: "stint-2", Played: 90 * time.Second}, Lease: lease{ID: "lease-2", Version: 8, Items: war.Bag{2, 1}},
	}
	moved = ticket{
		Version: 1, ID: 1031, Token: "bot's token", Identity: link.Identity{Player: "bot"}, Gopher: war.Record{Name: "Bot", Life: 5, Bot: true},
		Unhurt: true, Onward: &link.Onward{Room: 2, Token: "onward"}, Arrived: true, Revoked: true,
	}
	return playing, moved
}

var (
	firstGround = war.Ground{Items: []proto.Item{{ID: 17, Kind: proto.Firecracker, X: 800, Y: 200}}, LastID: 18}
	firstDebt   = bus.Result{
		Stint: "stint-1", Player: "bob", Totals: bus.Totals{Kills: 1, Deaths: 2, BestStreak: 3, Shots: 4, Hits: 5, Seconds: 6},
		Bag: bus.Bag{Lease: "lease-1", Version: 3, Items: []byte{1, 2, 0, 0, 0, 0, 0, 0}, Release: true},
	}
)

func TestTheFirstReleasesTicketsKeepEveryValue(t *testing.T) {
	playing, moved := firstTickets()
	for _, want := range []ticket{playing, moved} {
		if got, err := decodeTicket(firstState(t).Entries[uint32(want.ID)]); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v, %v\nwant %+v", got, err, want)
		}
	}
}

func TestARoomCarriesOnFromTheFirstReleasesState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &stage{t: t}
		r := s.startOpenRoom(3, 1, playerRules, withSettings(func(s *Settings) { s.Skills, s.ItemCount = true, 1 }))
		r.die(0, 1)
		r.via.state = firstState(t)
		r.relink(r.via)
		r.look(func(p *room) {
			if debts := p.results.debts; len(debts) != 1 || !reflect.DeepEqual(debts[0].result, firstDebt) {
				t.Errorf("the room owes %+v", debts)
			}
			if ground := p.world.Ground(); !reflect.DeepEqual(ground, firstGround) {
				t.Errorf("the ground is %+v", ground)
			}
		})

		ann := r.via.resume("ann's token")
		equal(s, "her gopher", ann.me(), proto.Entered{ID: 1030, Player: "ann", Name: "アン", X: 300, Y: 1000, Life: 7, Kills: 11, Deaths: 12, Account: true})
		equal(s, "her rules and items", [3]int{ann.world.Rules.MaxLife, ann.world.Holds(proto.Carrot), ann.world.Holds(proto.Firecracker)}, [3]int{9, 2, 1})
		equal(s, "her shield's cooldown", ann.world.Kit.Cooldowns[proto.SkillShield], 5000)
		equal(s, "the next id", r.via.watcher().welcome.ID, 1041)
	})
}

func TestAPlayerArrivesFromARoomOfTheFirstRelease(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.connect()
		join := ann.envelope(proto.Join{})
		join.Ticket, join.Follow = firstState(s.t).Entries[1030], true
		s.relay.tell(link.OpJoin, ann.id, join)
		equal(s, "her gopher", ann.me(), proto.Entered{ID: 1024, Player: "ann", Name: "アン", X: 300, Y: 1000, Life: 5, Kills: 11, Deaths: 12, Account: true})
	})
}
