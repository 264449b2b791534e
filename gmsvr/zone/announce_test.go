package zone

import (
	"testing"
	"time"

	"github.com/gopherwar/gopherwar/gmsvr/internal/bustest"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/bus"
	"github.com/gopherwar/gopherwar/proto/client"
)

func TestARoomHearsOfAPartyBeforeItsMembersDo(t *testing.T) {
	s := start(t, 30)
	s.Do("ann", client.Party(proto.PartyInvite, "bob"))
	// One subscription keeps the order across subjects.
	all, err := s.Conn.NATS().SubscribeSync("gopherwar.>")
	if err != nil {
		t.Fatal(err)
	}
	bustest.Flush(t, s.Conn)
	s.Do("bob", client.Party(proto.PartyAccept, "ann"))
	for {
		switch m, err := all.NextMsg(30 * time.Second); {
		case err != nil:
			t.Fatal(err)
		case m.Subject == string(bus.Deliveries):
			t.Fatal("a player was told first")
		case m.Subject == string(bus.Parties(1)):
			return
		}
	}
}
