package gmsvr

import (
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

func TestSteadyLoadAllocatesNothingForAPlayerOrAStep(t *testing.T) {
	const players, stepsASecond = 200, 50
	withCrank(t, func(t *testing.T, c *crank) {
		c.spawnPlayers(players)
		var second []*mail
		for step := range stepsASecond {
			second = append(second, c.compose(func(conn *link.Conn) {
				conn.Add(link.OpListen, players, nil)
				for id := range players {
					x, y := id%20*90+step, id/20*100
					conn.AddPacket(link.OpPacket, uint32(id), proto.Packet{Type: proto.TypeMove, Body: proto.Move{X: uint16(x), Y: uint16(y)}.Append(nil)})
					if id%stepsASecond == step {
						conn.AddPacket(link.OpPacket, uint32(id), bomb(x, y))
					}
				}
				conn.Add(link.OpPace, 1, nil)
			}))
		}
		c.at = c.clock.Due(c.clock.Step(c.at) + 1)
		playSecond := func() {
			for _, m := range second {
				c.deliver(m)
				c.at = c.at.Add(proto.StepLength)
			}
		}
		for range 3 {
			playSecond()
		}
		// The chores encode a heartbeat, whatever the load.
		if allocations := testing.AllocsPerRun(2, playSecond); allocations >= stepsASecond/2 {
			t.Errorf("%v allocations in a second with its chores", allocations)
		}
		c.choresAt = c.at.Add(time.Hour)
		if allocations := testing.AllocsPerRun(2, playSecond); allocations > 0 {
			t.Errorf("%v allocations in a second of moves, shots, hits and flushes", allocations)
		}
	})
}
