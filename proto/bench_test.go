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

func appendMoves(body []byte) []byte {
	for id := range uint16(benchPlayers) {
		body = proto.AppendRecord(body, proto.Moved{ID: id, X: 100, Y: 200})
	}
	return body
}

func BenchmarkWriteMoves(b *testing.B) {
	body := appendMoves(nil)
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		body = appendMoves(body[:0])
	}
}

func BenchmarkReadMoves(b *testing.B) {
	body := appendMoves(nil)
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		moves := 0
		if err := proto.EachRecord(body, func(proto.Moved) { moves++ }); moves != benchPlayers {
			b.Fatalf("read %d moves: %v", moves, err)
		}
	}
}
