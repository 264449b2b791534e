package proto_test

import (
	"testing"

	"github.com/gopherwar/gopherwar/proto"
)

// benchPlayers is a full room under the standard load.
const benchPlayers = 200

func BenchmarkCutRequest(b *testing.B) {
	var stream []byte
	for i := range uint16(benchPlayers) {
		p := proto.Packet{Type: proto.TypeMove, Body: proto.Move{X: i, Y: i}.Append(nil)}
		if i%50 == 0 {
			p = proto.Packet{Type: proto.TypeFire, Body: proto.Fire{}.Append(nil)}
		}
		stream = p.To(1).Append(stream)
	}
	b.SetBytes(int64(len(stream)))
	b.ReportAllocs()
	for b.Loop() {
		for rest := stream; len(rest) > 0; {
			_, n, err := proto.CutRequest(rest, proto.SafeBody)
			if n == 0 {
				b.Fatal("no request: ", err)
			}
			rest = rest[n:]
		}
	}
}

func writeStep(s *proto.Stream) {
	s.Reset()
	for id := range uint16(benchPlayers / 50) {
		proto.AddRecord(s, proto.Fired{Owner: id, VX: 20, Life: 30})
	}
	for id := range uint16(benchPlayers) {
		proto.AddRecord(s, proto.Moved{ID: id, X: 100, Y: 200})
	}
	s.AddTick(1)
}

func BenchmarkWriteStep(b *testing.B) {
	var s proto.Stream
	writeStep(&s)
	b.SetBytes(int64(len(s.Bytes())))
	b.ReportAllocs()
	for b.Loop() {
		writeStep(&s)
	}
}

func BenchmarkReadStep(b *testing.B) {
	var s proto.Stream
	writeStep(&s)
	b.SetBytes(int64(len(s.Bytes())))
	b.ReportAllocs()
	for b.Loop() {
		moves := 0
		for p := range proto.Packets(s.Bytes()) {
			if p.Type == proto.TypeMoved {
				_ = proto.EachRecord(p.Body, func(proto.Moved) { moves++ }) // the count shows an error
			}
		}
		if moves != benchPlayers {
			b.Fatalf("read %d moves", moves)
		}
	}
}
