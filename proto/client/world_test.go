package client

import (
	"reflect"
	"testing"

	"github.com/gopherwar/gopherwar/proto"
)

const ann, bob = 1024, 1025

func record[R proto.Record[R]](r R) proto.Packet {
	return proto.Packet{Type: proto.RecordType[R](), Body: proto.AppendRecord(nil, r)}
}

func tick(n byte) proto.Packet { return proto.Packet{Type: proto.TypeTick, Body: []byte{0, 0, 0, n}} }

func entered(id, life uint16) proto.Packet {
	return proto.MapPacket(proto.TypeEntered, proto.Entered{ID: id, Life: life})
}

func welcome(room proto.ServerID, token string, snapshot ...proto.Packet) []proto.Packet {
	first := proto.MapPacket(proto.TypeWelcome, proto.Welcome{Room: room, ID: ann, Resume: token, Rules: proto.DefaultRules()})
	return append(append([]proto.Packet{first}, snapshot...), proto.Packet{Type: proto.TypeReady})
}

func apply(t *testing.T, w *World, packets ...proto.Packet) *World {
	t.Helper()
	for _, p := range packets {
		if err := w.Apply(p); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func duel(t *testing.T) *World {
	t.Helper()
	shot := proto.Fired{Owner: ann, X: 10, Y: 20, VX: 5, VY: -1, Life: 3}
	return apply(t, new(World), welcome(2, "", entered(ann, 5), entered(bob, 5), record(shot))...)
}

func TestAShotFliesOnTicksUntilItIsMissed(t *testing.T) {
	w := duel(t)
	before := w.Clone()
	apply(t, w, tick(1), tick(2), tick(9))
	if got, want := *w.Shots[ShotKey{ann, 0}], (proto.Fired{Owner: ann, X: 20, Y: 18, VX: 5, VY: -1}); got != want || w.Tick != 9 {
		t.Errorf("at tick %d the shot is %+v, want %+v", w.Tick, got, want)
	}
	if apply(t, w, record(proto.Missed{Owner: ann})); len(w.Shots) != 0 {
		t.Errorf("shots: %v", w.Shots)
	}
	if !reflect.DeepEqual(before, duel(t)) {
		t.Error("a clone changed with its original")
	}
}

func TestDeathsAndKillsAreCounted(t *testing.T) {
	w := apply(t, duel(t),
		record(proto.Moved{ID: bob, X: 7, Y: 8, State: proto.State(proto.Charged) | proto.Jumped}),
		record(proto.Hit{Target: bob, Owner: ann, Life: 4}))
	if got, want := *w.Gophers[bob], (proto.Entered{ID: bob, X: 7, Y: 8, Life: 4, State: 2}); got != want || len(w.Shots) != 0 {
		t.Errorf("after a hit: %+v and shots %v", got, w.Shots)
	}
	apply(t, w, record(proto.Hit{Target: bob, Owner: ann}), record(proto.Hit{Target: ann, Owner: ann}))
	if *w.Gophers[bob] != (proto.Entered{ID: bob, X: 7, Y: 8, Deaths: 1}) || *w.Me() != (proto.Entered{ID: ann, Kills: 1, Deaths: 1}) || w.Alive() {
		t.Errorf("after a kill and an own goal: %+v, %+v", w.Gophers[bob], w.Me())
	}
	if apply(t, w, record(proto.Gone{ID: bob})); len(w.Gophers) != 1 {
		t.Errorf("after a left: %v", w.Gophers)
	}
}

func TestUnknownAndMalformedPacketsChangeNothing(t *testing.T) {
	w := apply(t, duel(t), proto.Packet{Type: 0xFF, Body: []byte{1}}, Move(1, 2, 3).Packet,
		record(proto.Moved{ID: 9}), record(proto.Fired{Owner: 9}), record(proto.Hit{Target: 9, Owner: 9}), record(proto.Gone{ID: 9}))
	for typ := proto.TypeWelcome; typ <= proto.TypeHit; typ++ {
		if w.Apply(proto.Packet{Type: typ, Body: []byte{0x81}}) == nil {
			t.Errorf("a malformed %#x was taken", typ)
		}
	}
	if !reflect.DeepEqual(w, duel(t)) {
		t.Errorf("the world became %+v", w)
	}
}

func TestAWelcomeForgetsEverything(t *testing.T) {
	if w := apply(t, duel(t), welcome(3, "")[0]); w.Room != 3 || w.Ready || len(w.Gophers)+len(w.Shots) != 0 {
		t.Errorf("the world is %+v", w)
	}
}
