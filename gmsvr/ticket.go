package gmsvr

import (
	"errors"
	"fmt"

	"github.com/gopherwar/gopherwar/gmsvr/internal/war"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/link"
)

// ticketVersion rises when a release could misread another's tickets; a new key alone does not raise it.
// Tickets of every earlier version must still be read.
const ticketVersion = 1

// ticket is all that lasts of a seat. Relays keep and carry it, in MessagePack, without looking inside.
type ticket struct {
	Version  int           `json:"v"`
	ID       uint16        `json:"id"`
	Token    string        `json:"token"`
	Identity link.Identity `json:"identity"`
	// Holder is the last session in the seat: the only one that may come back without being asked.
	Holder link.Session `json:"holder"`
	// Playing is whether the gopher enters the arena by itself on a resume.
	Playing bool       `json:"playing"`
	Gopher  war.Record `json:"gopher"`
	// Unhurt is whether it had all the life that its room allows, which may be less than another room does.
	Unhurt bool `json:"unhurt"`
	// Rules are those that it plays by, if a player brought them.
	Rules *proto.Rules `json:"rules"`
	// Onward is where the player is moving, and Arrived whether it has got there.
	Onward  *link.Onward `json:"onward"`
	Arrived bool         `json:"arrived"`
	Moves   uint32       `json:"moves"`
	// Former is the Identity's Player before the last login or logout.
	Former string `json:"former"`
	Party  string `json:"party"`
	// Stint and Lease are an account's; Revoked is whether its login has been ended.
	Stint   stint `json:"stint"`
	Lease   lease `json:"lease"`
	Revoked bool  `json:"revoked"`
}

func (s *session) holder() link.Session { return link.Session{Relay: s.relay.name, ID: s.id} }

// forAnotherRoom returns what the player takes along.
func (t ticket) forAnotherRoom() ticket {
	return ticket{Identity: t.Identity, Gopher: t.Gopher, Unhurt: t.Unhurt, Moves: t.Moves + 1, Former: t.Former, Party: t.Party, Lease: t.Lease}
}

// encodeTicket returns the seat's ticket as of now, valid until the next call.
func (r *room) encodeTicket(s *seat) []byte {
	s.dateBag()
	r.noteHealth(s)
	s.Version, s.Gopher = ticketVersion, r.world.Save(s.gopher)
	return r.journal.encode(&s.ticket)
}

func decodeTicket(encoded []byte) (t ticket, err error) {
	switch err := proto.DecodeMap(encoded, &t); {
	case t.Version > ticketVersion:
		return t, fmt.Errorf("the ticket has version %d and this room reads up to %d; upgrade this room too", t.Version, ticketVersion)
	case err != nil:
		return t, fmt.Errorf("the ticket is damaged: %w", err)
	case t.Version < 1 || t.ID < proto.FirstGopher || t.Token == "" || t.Arrived && t.Onward == nil:
		return t, errors.New("the ticket is incomplete")
	}
	if t.Gopher.Name != "" {
		t.Gopher.Name = proto.CleanName(t.Gopher.Name)
	}
	return t, nil
}
