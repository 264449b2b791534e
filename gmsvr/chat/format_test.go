package chat

import (
	"slices"
	"testing"

	"github.com/gopherwar/gopherwar/gmsvr/internal/social/socialtest"
	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/proto/client"
)

// The bucket, the key and the bytes are what the first release left in NATS. They never change.
func TestTheFirstReleasesMutesHold(t *testing.T) {
	s := start(t, 10)
	s.stop()
	s.Store("gopherwar-mutes", "626f62", // bob
		"\x81\xa7players\x92\x83\xa7account\xc3\xa4name\xa3Ann\xa6player\xa3ann\x82\xa4name\xa6ねこ\xa6player\xa3cat")
	s.restart()
	s.Do("ann", room("muted"))
	s.Do("bob", room("own"))
	s.wantLines(map[string]string{"bob": "own"})
	s.Do("bob", client.Mutes())
	want := []proto.Named{{Player: "ann", Name: "Ann", Account: true}, {Player: "cat", Name: "ねこ"}}
	if got := socialtest.Last[proto.Muted](s.Stage, "bob", proto.TypeMuted).Players; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
