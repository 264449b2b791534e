package gmsvr

import (
	"fmt"
	"slices"
	"time"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
	"github.com/gopherwar/gopherwar/proto/link"
)

// fakeClient is a session of a fakeRelay, with all that the room has told it.
type fakeClient struct {
	*stage
	via      *fakeRelay
	id       uint32
	identity link.Identity
	address  string

	topic    link.Topic
	token    string
	welcomes int
	welcome  proto.Welcome
	world    client.World
	heard    []proto.Packet
	errors   []proto.Error
	closed   proto.Code
	ticket   []byte
	redirect link.Redirect
	synced   bool
}

func (r *fakeRelay) connect() *fakeClient {
	r.serial++
	c := &fakeClient{stage: r.stage, via: r, id: r.serial, identity: link.Identity{Player: fmt.Sprint("player-", r.serial)}}
	r.clients[c.id] = c
	return c
}

func (r *fakeRelay) watcher() *fakeClient { return r.resume("") }

func (r *fakeRelay) resume(token string) *fakeClient {
	r.t.Helper()
	c := r.connect()
	c.join(proto.Join{Resume: token})
	return c
}

func (r *fakeRelay) player(x, y int) *fakeClient {
	r.t.Helper()
	c := r.watcher()
	c.spawn(proto.Spawn{X: &x, Y: &y})
	return c
}

func (c *fakeClient) envelope(request proto.Join) link.Join {
	c.serial++
	return link.Join{Identity: c.identity, Address: c.address, Body: proto.EncodeMap(request), Token: fmt.Sprint("token-", c.serial)}
}

func (c *fakeClient) join(request proto.Join) { c.via.tell(link.OpJoin, c.id, c.envelope(request)) }

func (c *fakeClient) disconnect() {
	delete(c.via.clients, c.id)
	c.via.tell(link.OpGone, c.id, nil)
}

func (c *fakeClient) send(t proto.Type, body []byte) {
	c.t.Helper()
	kind := link.OpPlain
	if c.welcomes > 0 {
		kind = link.OpPacket
	}
	c.via.conn.AddPacket(kind, c.id, proto.Packet{Type: t, Body: body})
	c.via.flush()
}

func (c *fakeClient) spawn(body any) { c.send(proto.TypeSpawn, proto.EncodeMap(body)) }

func (c *fakeClient) move(x, y int) {
	c.send(proto.TypeMove, proto.Move{ID: 7, X: uint16(x), Y: uint16(y)}.Append(nil))
}

func (c *fakeClient) fire(kind proto.ShotKind, x, y int16) {
	c.send(proto.TypeFire, proto.Fire{Kind: kind, Dir: proto.Right, X: x, Y: y}.Append(nil))
}

// shoot fires from the target's left, and waits until the shot has passed it.
func (c *fakeClient) shoot(kind proto.ShotKind, target *fakeClient) {
	c.t.Helper()
	c.fire(kind, target.me().X-200, target.me().Y)
	c.pass(300 * time.Millisecond)
}

func (c *fakeClient) me() proto.Entered {
	c.t.Helper()
	if c.world.Me() == nil {
		c.t.Fatalf("%s has no gopher; its errors: %v, closed: %q", c.identity.Player, c.errors, c.closed)
	}
	return *c.world.Me()
}

// sees returns what the client knows of the other's gopher: nothing if it is not in the arena.
func (c *fakeClient) sees(other *fakeClient) proto.Entered {
	if g := c.world.Gophers[other.welcome.ID]; g != nil {
		return *g
	}
	return proto.Entered{}
}

// wantErrors takes the errors so far, which must have these codes.
func (c *fakeClient) wantErrors(want ...proto.Code) {
	c.t.Helper()
	if !slices.EqualFunc(c.errors, want, func(e proto.Error, code proto.Code) bool { return e.Code == code }) {
		c.t.Fatalf("got the errors %v, want %v", c.errors, want)
	}
	c.errors = nil
}

// takeTypes returns the types of the packets heard since the last call.
func (c *fakeClient) takeTypes() (types []proto.Type) {
	for _, p := range c.heard {
		types = append(types, p.Type)
	}
	c.heard = nil
	return types
}

func (c *fakeClient) wantTypes(want ...proto.Type) {
	c.t.Helper()
	if got := c.takeTypes(); !slices.Equal(got, want) {
		c.t.Fatalf("heard the types %#x, want %#x", got, want)
	}
}

func (c *fakeClient) apply(op link.Op, snapshot []byte) {
	switch op.Kind {
	case link.OpSend:
		c.hear(op.Body)
	case link.OpListening:
		c.topic = link.TopicPlain
	case link.OpUnsubscribe:
		c.topic = noTopic
	case link.OpJoined:
		joined := decode[link.Joined](c.stage, op.Body)
		c.topic, c.token, c.identity = link.TopicPlayers, joined.Token, joined.Identity
		c.welcome, c.welcomes = decode[proto.Welcome](c.stage, joined.Welcome), c.welcomes+1
		c.hear(proto.Packet{Type: proto.TypeWelcome, Body: joined.Welcome}.Append(nil))
		c.hear(snapshot)
	case link.OpRefused:
		c.errors = append(c.errors, decode[proto.Error](c.stage, op.Body))
	case link.OpRedirect:
		c.redirect = decode[link.Redirect](c.stage, op.Body)
	case link.OpLeft:
		c.token = ""
	case link.OpClose:
		c.closed = decode[proto.Error](c.stage, op.Body).Code
	case link.OpSynced:
		c.synced = true
	case link.OpTicket:
		c.ticket = op.Body
	}
}

func (c *fakeClient) hear(packets []byte) {
	for p := range proto.Packets(packets) {
		c.heard = append(c.heard, p)
		if p.Type == proto.TypeError {
			c.errors = append(c.errors, decode[proto.Error](c.stage, p.Body))
		} else if err := c.world.Apply(p); err != nil {
			c.t.Fatal(err)
		}
	}
}
