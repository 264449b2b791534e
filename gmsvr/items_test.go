package gmsvr

import (
	"maps"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

var skills = withSettings(func(s *Settings) { s.Skills, s.ItemEvery, s.ItemCount = true, 60_000, 1 })

func (c *fakeClient) held() (items int) {
	for _, count := range c.world.Kit.Bag {
		items += count
	}
	return items
}

// pickUp waits for an item, and stays on it.
func (c *fakeClient) pickUp() {
	c.t.Helper()
	c.pass(time.Second)
	equal(c.stage, "items lying", len(c.world.Items), 1)
	for _, item := range maps.Clone(c.world.Items) {
		c.move(int(item.X), int(item.Y))
	}
	c.pass(400 * time.Millisecond)
}

func TestGroundBagAndCooldownOutliveACrash(t *testing.T) {
	play(t, func(s *stage) {
		ann, bob := s.relay.player(0, 0), s.relay.player(0, 0)
		ann.pickUp()
		equal(s, "held, as each is told", [2]int{ann.held(), bob.held()}, [2]int{1, 0})
		ann.move(0, 0)
		s.pass(time.Minute)
		shield := proto.Skill{SkillID: uint16(proto.SkillShield)}.Append(nil)
		ann.send(proto.TypeSkill, shield)
		lying := maps.Clone(ann.world.Items)

		s.room.crash()
		s.room.relink(s.relay)
		equal(s, "the one item lies where it did", len(lying) == 1 && maps.Equal(ann.world.Items, lying), true)
		equal(s, "held", ann.held(), 1)
		ann.send(proto.TypeSkill, shield)
		ann.wantErrors(proto.CodeRefused)
	}, skills)
}

func TestBagTravelsThroughARoomWithoutSkills(t *testing.T) {
	play(t, func(s *stage) {
		ann := s.relay.player(0, 0)
		ann.pickUp()
		for _, to := range []*fakeRelay{s.startRoom(2).link("a"), s.startRoom(3, skills).link("a")} {
			there, join := to.connect(), ann.envelope(proto.Join{})
			ann.via.tell(link.OpDepart, ann.id, link.Onward{Room: to.room.config.ID, Token: join.Token})
			join.Ticket = ann.ticket
			to.tell(link.OpJoin, there.id, join)
			ann = there
			ann.spawn(proto.Spawn{X: new(0), Y: new(0)})
		}
		equal(s, "held", ann.held(), 1)
	}, skills)
}
