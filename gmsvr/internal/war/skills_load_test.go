package war

import (
	"fmt"
	"testing"

	"github.com/gopherwar/gopherwar/proto"
)

// skilledCrowd adds to the standard load: everyone picks up items, and uses each skill but the heal when it can.
type skilledCrowd struct{ *crowd }

func newSkilledCrowd(players, lying int) skilledCrowd {
	c, rules := skilledCrowd{newCrowd(players)}, proto.DefaultSkillRules()
	rules.ItemCount, rules.ItemEvery = lying, 20
	c.EnableSkills(rules)
	for range 1200 {
		c.play()
	}
	return c
}

func (c skilledCrowd) play() {
	for i, g := range c.members {
		switch turn := (uint64(i) + c.Now()) % 500; {
		case turn%250 == 1:
			_ = c.Jump(g, int(g.X), int(g.Y))
		case turn == 2:
			_ = c.UseSkill(g, proto.Skill{SkillID: uint16(proto.SkillShield)})
		case turn == 3 && g.Bag[proto.Firecracker] > 0:
			_ = c.UseSkill(g, proto.Skill{SkillID: uint16(proto.SkillBurst)})
		case turn == 4:
			_ = c.UseSkill(g, proto.Skill{SkillID: uint16(proto.SkillAimedShot), ToID: c.members[(i+1)%len(c.members)].ID})
		}
	}
	c.crowd.play()
}

func TestSkillsAndItemsAllocateNothing(t *testing.T) {
	c := newSkilledCrowd(200, 4)
	before := c.Ledger
	allocations := testing.AllocsPerRun(1, func() {
		for range 250 {
			c.play()
		}
	})
	equal(t, "allocations in 250 steps", allocations, 0)
	equal(t, "items were made and used", c.Ledger.Made > before.Made && c.Ledger.Used > before.Used, true)
}

func BenchmarkStepWithSkills(b *testing.B) {
	for _, lying := range []int{4, maxLying} {
		for players := 25; players <= 1600; players *= 4 {
			b.Run(fmt.Sprintf("items=%d/players=%d", lying, players), func(b *testing.B) {
				c := newSkilledCrowd(players, lying)
				b.ReportAllocs()
				for b.Loop() {
					c.play()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*players), "ns/player")
			})
		}
	}
}
