package gmsvr

import (
	"fmt"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
)

// visitorStay is long enough to look up from a terminal at the page.
const visitorStay = 5 * time.Second

// visitor shows a plain connection to the players.
type visitor struct {
	gopher  *war.Gopher
	expires time.Time // zero while its connection is here
}

// visit shows a plain move or jump. A room has space for as many visitors as players, and for none once it is full.
func (r *room) visit(s *session, p proto.Packet) {
	m := proto.DecodeMove(p.Body)
	x, y := int(m.X), int(m.Y)
	if s.visitor == nil {
		if max(r.world.Players(), r.world.Visitors()) >= r.config.Settings.Capacity {
			return
		}
		id, ok := r.nextID()
		if !ok {
			return
		}
		name := fmt.Sprintf("#%d", m.ID)
		s.visitor = &visitor{gopher: &war.Gopher{ID: id, Player: fmt.Sprintf("visitor-%d-%d", r.config.ID, id), Visitor: true}}
		r.plain.visitors[id] = s.visitor
		r.world.Spawn(s.visitor.gopher, proto.Spawn{Name: &name, X: &x, Y: &y})
	}
	if p.Type == proto.TypeJump {
		_ = r.world.Jump(s.visitor.gopher, x, y) // a visitor is never refused
	} else {
		r.world.Move(s.visitor.gopher, x, y)
	}
}

func (r *room) endVisit(s *session) {
	if s.visitor != nil {
		s.visitor.expires, s.visitor = r.now.Add(visitorStay), nil
	}
}

func (r *room) expireVisitors() {
	for id, v := range r.plain.visitors {
		if !v.expires.IsZero() && r.now.After(v.expires) {
			r.world.Withdraw(v.gopher)
			delete(r.plain.visitors, id)
		}
	}
}
