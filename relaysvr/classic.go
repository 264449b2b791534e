package relaysvr

import (
	"github.com/gorilla/websocket"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/relaysvr/internal/classic"
	"github.com/gopherwar/gopherwar/relaysvr/internal/socket"
)

// classicDialect is /ws: the original page's lines of text, as an ordinary joined session.
type classicDialect struct {
	room proto.ServerID
	page *classic.Page
}

func newClassicDialect(room proto.ServerID) *classicDialect {
	return &classicDialect{room, classic.NewPage(room)}
}

func isPage(s *session) bool {
	_, ok := s.dialect.(*classicDialect)
	return ok
}

// The page never reconnects, so it joins as a session does whose link broke: now, or whenever the room is up.
func (d *classicDialect) open(s *session) {
	r := s.server.room(d.room)
	if r == nil {
		s.closeLocked(proto.Errorf(proto.CodeUnknownServer, "there is no room %d; GET /api/rooms lists them", d.room))
		return
	}
	s.joined = true
	s.attachLocked(r)
	if s.reattachLocked(r.conn.Load()); s.link == nil {
		s.sendLocked(r.errDown().Packet())
	}
}

func (*classicDialect) endInput(*session) {}

var errBinary = proto.Errorf(proto.CodeBadFrame, "/ws takes lines of text; send binary packets to /ws/binary")

func (d *classicDialect) read(s *session, kind socket.Kind, line []byte) {
	if kind == socket.Binary {
		s.closeLocked(errBinary)
		return
	}
	requests, answer := d.page.Read(line)
	if s.countPacketLocked() && s.socket.Write(answer) != nil {
		s.closeLocked(errTooSlow)
	}
	d.forward(s, requests)
}

// One line counts once against the rate, however many packets it becomes.
func (d *classicDialect) forward(s *session, requests []proto.Request) {
	for _, r := range requests {
		s.packets.paid++
		s.requestLocked(r)
	}
}

func (d *classicDialect) encode(s *session, dst []byte, parts []part) []byte {
	for _, p := range parts {
		switch {
		case p.welcome != nil:
			var respawn []proto.Request
			dst, respawn = d.page.Welcome(dst, p.packets, p.welcome)
			d.forward(s, respawn)
			return dst // the mirror stands for the snapshot
		case p.lines != nil:
			dst = d.page.Hear(dst, p.lines)
		case p.topic == 0:
			dst = d.page.Answer(dst, p.packets)
		}
	}
	return dst
}

func (d *classicDialect) goodbye(why *proto.Error) (last []byte) {
	if why != nil {
		last = classic.AppendError(nil, why)
	}
	if why == errBinary {
		return socket.AppendCloseFrame(last, websocket.CloseUnsupportedData, why.Message)
	}
	return appendCloseFrame(last, why)
}

// pages is what a link keeps for its classic pages: one mirror of the room, so that each line is rendered once.
type pages struct {
	subscribed int
	room       *classic.Room // nil while there are none
	current    bool          // the mirror has taken the last snapshot
}

func (p *pages) count(m *member, change int) {
	if isPage(m.session) {
		p.subscribed += change
	}
}

func (p *pages) mirror(snapshot []byte) *classic.Room {
	if p.room == nil {
		p.room = &classic.Room{}
	}
	if !p.current {
		p.room.Reset(snapshot)
		p.current = true
	}
	return p.room
}

func (p *pages) render(packets []byte) *classic.Lines {
	if p.room == nil {
		return nil
	}
	return p.room.Render(packets)
}

func (p *pages) endBatch() {
	if p.subscribed == 0 {
		p.room, p.current = nil, false
	} else {
		p.room.Recycle()
	}
}
