package gmsvr

import (
	"strings"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// journey is wounded Ann's move from room 1 to room 2, with the test in the relay's part.
type journey struct {
	*stage
	ann, bob *fakeClient // in room 1
	target   *fakeRelay
	join     link.Join
	onward   link.Onward
}

func (s *stage) beginJourney(options ...option) *journey {
	j := &journey{stage: s, ann: s.relay.watcher(), bob: s.room.link("bob's").player(0, 0), target: s.startRoom(2, options...).link("a")}
	j.ann.spawn(proto.Spawn{Name: new("Ann"), X: new(500), Y: new(500)})
	j.bob.shoot(proto.Bomb, j.ann)
	j.join = j.ann.envelope(proto.Join{})
	j.onward = link.Onward{Room: 2, Token: j.join.Token}
	return j
}

func (j *journey) depart() {
	j.relay.tell(link.OpDepart, j.ann.id, j.onward)
	j.join.Ticket = j.ann.ticket
}

func (j *journey) ask() *fakeClient {
	c := j.target.connect()
	j.target.tell(link.OpJoin, c.id, j.join)
	return c
}

func (j *journey) confirm() {
	j.ann.disconnect()
	j.relay.tell(link.OpArrived, 0, link.Arrived{Token: j.ann.token, Onward: j.onward})
}

// follow resumes Ann's old token through a new relay, which follows the redirect.
func (j *journey) follow() *fakeClient {
	j.t.Helper()
	asker := j.room.link("new").resume(j.ann.token)
	equal(j.stage, "welcomes of the old room", asker.welcomes, 0)
	equal(j.stage, "redirect", asker.redirect.Onward, j.onward)
	c := j.target.room.link("new").connect()
	join := c.envelope(proto.Join{Resume: j.onward.Token})
	if ticket := asker.redirect.Ticket; len(ticket) > 0 {
		join.Ticket, join.Token = ticket, j.onward.Token
	}
	c.via.tell(link.OpJoin, c.id, join)
	equal(j.stage, "resumed", c.welcome.Resumed, true)
	return c
}

// wantArrived spawns c, which must be Ann, and the only one.
func (j *journey) wantArrived(c *fakeClient, life uint16) {
	j.t.Helper()
	c.spawn(proto.Spawn{X: new(1), Y: new(2)})
	equal(j.stage, "gopher", c.me(), proto.Entered{ID: 1024, Player: j.ann.identity.Player, Name: "Ann", X: 1, Y: 2, Life: life})
	equal(j.stage, "in the old room", j.bob.sees(j.ann), proto.Entered{})
	equal(j.stage, "seats in the new room", len(c.via.state.Entries)-1, 1)
}

func TestTransferCarriesThePlayerWithinTheNewRules(t *testing.T) {
	for maxLife, want := range map[int]uint16{9: 4, 2: 2} {
		play(t, func(s *stage) {
			j := s.beginJourney(withSettings(func(s *Settings) { s.MaxLife = maxLife }))
			j.depart()
			there := j.ask()
			equal(s, "players before its spawn", j.target.status.Players, 0)
			j.confirm()
			j.wantArrived(there, want)
		})
	}
}

func TestTransferCutShortLeadsOnwardToOneSeat(t *testing.T) {
	for act, name := range []string{"after the ticket", "after the new seat", "after the confirmation"} {
		for _, alsoDies := range []string{"nothing else", "the old room", "the new room"} {
			t.Run("the relay dies "+name+", and "+alsoDies, func(t *testing.T) {
				play(t, func(s *stage) {
					j := s.beginJourney()
					survivor := j.target.room.link("survivor")
					for _, do := range []func(){j.depart, func() { j.ask() }, j.confirm}[:act+1] {
						do()
					}
					s.relay.cut()
					j.target.cut()
					if relay := map[string]*fakeRelay{"the old room": j.bob.via, "the new room": survivor}[alsoDies]; relay != nil {
						relay.room.crash()
						relay.room.relink(relay)
					}
					j.wantArrived(j.follow(), 4)
				})
			})
		}
	}
}

func TestRefusedTransferLeavesThePlayerInTheFight(t *testing.T) {
	for name, goBack := range map[string]func(*journey){
		"the relay says so": func(j *journey) { j.relay.tell(link.OpStay, j.ann.id, nil) },
		"the old room restarts": func(j *journey) {
			j.room.crash()
			j.room.relink(j.relay, j.bob.via)
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				j := s.beginJourney()
				j.depart()
				j.bob.shoot(proto.Bomb, j.ann)
				equal(s, "life, which the ticket has fixed", j.ann.me().Life, 4)
				s.pass(time.Second)
				goBack(j)
				j.bob.shoot(proto.Bomb, j.ann)
				j.ann.disconnect()
				equal(s, "life after a resume", s.relay.resume(j.ann.token).me().Life, 3)
			})
		})
	}
}

func TestResumeDuringATransferReplacesTheTraveller(t *testing.T) {
	play(t, func(s *stage) {
		j := s.beginJourney()
		j.depart()
		first := j.ask()
		second := j.follow()
		equal(s, "closed", [2]proto.Code{j.ann.closed, first.closed}, [2]proto.Code{proto.CodeReplaced, proto.CodeReplaced})
		j.wantArrived(second, 4)
	})
}

func TestTicketOfAFarReleaseIsRefusedWithTheCure(t *testing.T) {
	play(t, func(s *stage) {
		j := s.beginJourney()
		j.join.Ticket = proto.EncodeMap(map[string]int{"v": ticketVersion + 1})
		there := j.ask()
		equal(s, "names the cure", len(there.errors) == 1 && strings.Contains(there.errors[0].Message, "upgrade"), true)
		there.wantErrors(proto.CodeRefused)
	})
}

func TestSeatLeftByACutTransferGivesWayWhenItsPlayerComesAgain(t *testing.T) {
	play(t, func(s *stage) {
		j := s.beginJourney()
		j.depart()
		abandoned := j.ask()
		abandoned.disconnect()
		j.join.Token = "the second try"
		there := j.ask()
		equal(s, "redirect", j.target.resume(abandoned.token).redirect.Onward, link.Onward{Room: 2, Token: there.token})
	})
}

func TestSlowTransferDoesNotOustTheResumeThatOvertookIt(t *testing.T) {
	play(t, func(s *stage) {
		j := s.beginJourney()
		j.depart()
		resumed := j.follow()
		slow := j.ask()
		equal(s, "closed", [2]proto.Code{slow.closed, resumed.closed}, [2]proto.Code{proto.CodeReplaced, ""})
		j.wantArrived(resumed, 4)
	})
}

func TestUnhurtTravellerGetsTheNewRoomsLifeAndCooldown(t *testing.T) {
	play(t, func(s *stage) {
		ann, there := s.relay.player(1, 1), s.startRoom(2).link("a").connect()
		ann.fire(proto.Missile, 1, 1)
		join := ann.envelope(proto.Join{})
		s.relay.tell(link.OpDepart, ann.id, link.Onward{Room: 2, Token: join.Token})
		join.Ticket = ann.ticket
		there.via.tell(link.OpJoin, there.id, join)
		there.spawn(proto.Spawn{})
		equal(s, "life", there.me().Life, 5)
		there.fire(proto.Missile, 1, 1)
		there.wantErrors(proto.CodeRefused)
		s.pass(time.Second)
		there.fire(proto.Missile, 1, 1)
		there.wantErrors()
	}, withSettings(func(s *Settings) { s.MaxLife, s.MissileCharged = 3, 60_000 }))
}
