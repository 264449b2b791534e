package gmsvr

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/proto"
)

func wantSameWorld(a, b *fakeClient) {
	a.t.Helper()
	if x, y := a.world, b.world; x.Rules != y.Rules || !reflect.DeepEqual(x.Gophers, y.Gophers) || !reflect.DeepEqual(x.Shots, y.Shots) {
		a.t.Fatalf("the worlds of %s and %s differ", a.identity.Player, b.identity.Player)
	}
}

// Players fight at close range while connections, links and the room come and go.
func TestChurnNeverDoublesOrLosesAPlayer(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			play(t, func(s *stage) {
				random := rand.New(rand.NewPCG(seed, 0))
				relays := []*fakeRelay{s.relay, s.room.link("b")}
				var cast []*fakeClient
				for i := range 4 {
					cast = append(cast, relays[i%2].player(500, 500))
				}
				for range 200 {
					who, relay := random.IntN(len(cast)), relays[random.IntN(2)]
					cast[who] = churn(cast[who], relay, relays, random)
					for i, c := range cast {
						equal(s, "id and closed", [2]any{int(c.me().ID), c.closed}, [2]any{proto.FirstGopher + i, proto.Code("")})
						equal(s, "gophers", len(c.world.Gophers), len(cast))
						wantSameWorld(c, cast[0])
					}
				}
				wantSameWorld(cast[0], s.relay.watcher())
			}, withSettings(func(s *Settings) { s.BombSpeed, s.BombFire, s.MaxLife = 2, 30, 2 }))
		})
	}
}

// churn does one random thing, and returns the connection that has c's seat after it.
func churn(c *fakeClient, relay *fakeRelay, relays []*fakeRelay, random *rand.Rand) *fakeClient {
	near := func() int { return 460 + random.IntN(80) }
	switch random.IntN(16) {
	case 0:
		c.disconnect()
		return relay.resume(c.token)
	case 1:
		defer c.disconnect()
		return relay.resume(c.token)
	case 2:
		relay.cut()
		relay.dial()
	case 3:
		before := c.me()
		c.room.crash()
		c.room.relink(relays...)
		before.X, before.Y, before.State = c.me().X, c.me().Y, 0
		equal(c.stage, "gopher after a crash", c.me(), before)
	case 4, 5, 6:
		c.spawn(proto.Spawn{X: new(near()), Y: new(near())})
	case 7:
		c.send(proto.TypeCharge, []byte{byte(random.IntN(3))})
	case 8, 9:
		c.move(near(), near())
	case 10, 11, 12:
		c.fire(proto.ShotKind(random.IntN(2)), int16(near()), int16(near()))
	default:
		c.pass(time.Duration(random.IntN(100)) * time.Millisecond)
	}
	return c
}
