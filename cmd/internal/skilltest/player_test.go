package skilltest

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gopherwar/gopherwar/cmd/internal/testserver"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

func TestMain(m *testing.M) { testserver.Main(m) }

// startBrisk runs a server on which items come at once, and a shield cools for longer than any test lasts.
func startBrisk(t *testing.T) *testserver.Server {
	t.Helper()
	const config = "[rules]\nitemEvery = 20\nshieldCooldown = 600000\n"
	return testserver.Start(t, "--config", testserver.WriteFile(t, filepath.Join(t.TempDir(), "brisk.toml"), config))
}

// player is a bare connection, so that a test decides when it comes and goes.
type player struct {
	client.World
	t       *testing.T
	conn    *client.Conn
	welcome proto.Welcome
}

func connect(t *testing.T, s *testserver.Server) *player {
	t.Helper()
	conn, err := client.Dial(t.Context(), s.TCP, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return &player{t: t, conn: conn}
}

func (p *player) send(requests ...proto.Request) {
	p.t.Helper()
	if err := p.conn.Send(requests...); err != nil {
		p.t.Fatal(err)
	}
}

// listen applies packets up to the first that is wanted, and returns that one.
func (p *player) listen(what string, wanted func(proto.Packet) bool) proto.Packet {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), testserver.Patience)
	defer cancel()
	for {
		packet, err := p.conn.Receive(ctx)
		if err == nil {
			err = p.Apply(packet)
		}
		if err == nil && packet.Type == proto.TypeWelcome {
			err = proto.DecodeMap(packet.Body, &p.welcome)
		}
		if err != nil {
			p.t.Fatalf("waiting for %s: %v", what, err)
		}
		if wanted(packet) {
			return packet
		}
	}
}

func (p *player) next(t proto.Type) proto.Packet {
	p.t.Helper()
	return p.listen(proto.Describe(proto.Packet{Type: t}), func(packet proto.Packet) bool { return packet.Type == t })
}

func (p *player) until(what string, met func() bool) {
	p.t.Helper()
	if !met() {
		p.listen(what, func(proto.Packet) bool { return met() })
	}
}

// enter plays in a room's corner, where no item appears.
func (p *player) enter(room proto.ServerID) *player {
	p.t.Helper()
	p.send(client.Join(room, proto.Join{}), client.Spawn(room, proto.Spawn{X: new(0), Y: new(0)}))
	p.until("the gopher", func() bool { return p.Room == room && p.Ready && p.Alive() })
	return p
}

// sync returns once the room has acted on all that was sent before, since it answers in order.
func (p *player) sync() {
	p.t.Helper()
	p.send(proto.Packet{Type: 0xFF}.To(p.Room))
	p.listen("the room's answer", func(packet proto.Packet) bool {
		var e proto.Error
		return packet.Type == proto.TypeError && proto.DecodeMap(packet.Body, &e) == nil && e.Code == proto.CodeUnknownType
	})
}

// fetch picks up an item of a kind, goes back to the corner, and returns the whole bag.
func (p *player) fetch(kind proto.ItemKind) []int {
	p.t.Helper()
	var wanted proto.Item
	p.until("an item", func() bool {
		for item := range maps.Values(p.Items) {
			if item.Kind == kind {
				wanted = item
			}
		}
		return wanted.ID != 0
	})
	held := p.Holds(kind)
	p.send(client.Move(p.Room, int(wanted.X), int(wanted.Y)))
	p.until("the pickup", func() bool { return p.Holds(kind) > held })
	p.send(client.Move(p.Room, 0, 0))
	p.sync()
	return slices.Clone(p.Kit.Bag)
}

func (p *player) waitForBag(want []int) {
	p.t.Helper()
	p.until("the bag", func() bool {
		return p.Ready && slices.Equal([]int{p.Holds(proto.Carrot), p.Holds(proto.Firecracker)}, want)
	})
}
