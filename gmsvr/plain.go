package gmsvr

import (
	"fmt"

	"golang.org/x/time/rate"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// maxPlainLines is the plain packets logged in a second: more than a person can read, too few to fill a disk.
const maxPlainLines = 50

// plainTraffic is what connections that have not joined send and hear.
type plainTraffic struct {
	echoes   []byte // not yet published
	budget   *rate.Limiter
	senders  []*session // those with a plainCount
	count    int        // packets in this second
	visitors map[uint16]*visitor
}

func newPlainTraffic(perSecond int) plainTraffic {
	t := plainTraffic{visitors: map[uint16]*visitor{}}
	t.setBudget(perSecond)
	return t
}

func (t *plainTraffic) setBudget(perSecond int) {
	t.budget = rate.NewLimiter(rate.Limit(perSecond), 2*perSecond)
}

func (r *room) listen(s *session) {
	if s.topic != link.TopicPlain {
		r.publish()
		s.subscribe(link.TopicPlain)
		s.relay.conn.Add(link.OpListening, s.id, nil)
	}
}

// echo passes a plain move, jump or skill on to every plain subscriber, the sender included.
func (r *room) echo(s *session, p proto.Packet) {
	if r.spendBudget(s); s.dismissed {
		return
	}
	r.listen(s)
	r.plain.echoes = p.Append(r.plain.echoes)
	if r.plain.count++; r.plain.count <= maxPlainLines {
		r.log.Info(proto.Describe(p))
	}
	if p.Type != proto.TypeSkill {
		r.visit(s, p)
	}
}

func (r *room) spendBudget(s *session) {
	if s.plainCount++; s.plainCount == 1 {
		r.plain.senders = append(r.plain.senders, s)
	}
	if r.plain.budget.AllowN(r.now, 1) {
		return
	}
	heaviest := s
	for _, sender := range r.plain.senders {
		if sender.plainCount > heaviest.plainCount && !sender.dismissed {
			heaviest = sender
		}
	}
	r.dismiss(heaviest, proto.Errorf(proto.CodeTooFast,
		"room %d takes %d plain packets a second from everyone together (plainPerSecond), and you sent the most; send fewer, or join",
		r.config.ID, r.config.Settings.PlainPerSecond))
	// Its share goes back to the others, who would otherwise be next.
	r.plain.budget.AllowN(r.now, -heaviest.plainCount)
}

func (r *room) beginPlainSecond() {
	if unlogged := r.plain.count - maxPlainLines; unlogged > 0 {
		r.log.Info(fmt.Sprintf("%d more plain packets", unlogged))
	}
	r.plain.count = 0
	// Halving keeps a flooder ahead of whoever happens to send first in the new second.
	kept := r.plain.senders[:0]
	for _, s := range r.plain.senders {
		if s.plainCount /= 2; s.plainCount > 0 {
			kept = append(kept, s)
		}
	}
	clear(r.plain.senders[len(kept):])
	r.plain.senders = kept
}

// publishPlain publishes the echoes, and the players' moves in log as plain moves.
func (r *room) publishPlain(log []byte) {
	if !r.registry.heard(link.TopicPlain) {
		r.plain.echoes = r.plain.echoes[:0]
		return
	}
	for p := range proto.Packets(log) {
		if p.Type == proto.TypeMoved {
			_ = proto.EachRecord(p.Body, r.echoMove) // the world writes whole records
		}
	}
	r.registry.publish(link.TopicPlain, r.plain.echoes)
	r.plain.echoes = r.plain.echoes[:0]
}

func (r *room) echoMove(m proto.Moved) {
	if r.seats.byID[m.ID] != nil {
		var body [8]byte
		move := proto.Move{ID: m.ID, X: uint16(m.X), Y: uint16(m.Y)}
		r.plain.echoes = proto.Packet{Type: proto.TypeMove, Body: move.Append(body[:0])}.Append(r.plain.echoes)
	}
}
