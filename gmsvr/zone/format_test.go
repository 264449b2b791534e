package zone

import (
	"reflect"
	"testing"

	"github.com/gopherwar/gopherwar/gmsvr/internal/social/socialtest"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

// The bucket, the key and the bytes are what the first release left in NATS. They never change.
func TestTheFirstReleasesPartiesHold(t *testing.T) {
	s := start(t, 30)
	s.stop()
	s.Change(1, []string{"ann"})               // so that all that is known of her is what was stored
	s.Store("gopherwar-parties", "5041525459", // PARTY
		"\x82\xa6leader\xa3cat\xa7members\x92\x83\xa7account\xc3\xa4name\xa3Ann\xa6player\xa3ann\x82\xa4name\xa6ねこ\xa6player\xa3cat")
	s.run()
	s.Until("PARTY", func() string {
		seat, _ := s.Seat("cat")
		return seat.Party
	})
	s.Do("cat", client.Party(proto.PartyShow, ""))
	want := proto.Party{Leader: "cat", Members: []proto.Member{
		{Player: "ann", Name: "Ann", Account: true, Away: true}, {Player: "cat", Name: "cat", Room: 2},
	}}
	if got := socialtest.Last[proto.Party](s.Stage, "cat", proto.TypeParty); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
