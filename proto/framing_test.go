package proto

import (
	"bytes"
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// Properties are seeded, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

var anyRequest = rapid.Custom(func(t *rapid.T) Request {
	typ := Type(rapid.OneOf(rapid.Uint16Range(1, 3), rapid.Uint16Min(0x10)).Draw(t, "type"))
	least, most := 0, 300
	if typ.IsFixed() {
		least, most = typ.fixedSize(), typ.fixedSize()
	}
	return Packet{typ, rapid.SliceOfN(rapid.Byte(), least, most).Draw(t, "body")}.To(ServerID(rapid.Uint16().Draw(t, "server")))
})

func sameRequests(a, b []Request) bool {
	return slices.EqualFunc(a, b, func(a, b Request) bool {
		return a.Server == b.Server && a.Type == b.Type && bytes.Equal(a.Body, b.Body)
	})
}

func TestFramingIsTheSameHoweverTheBytesAreSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(anyRequest).Draw(t, "requests")
		var stream, pending []byte
		for _, r := range want {
			stream = r.Append(stream)
		}
		var got []Request
		for len(stream) > 0 {
			read := rapid.IntRange(1, len(stream)).Draw(t, "read")
			pending, stream = append(pending, stream[:read]...), stream[read:]
			for n := 1; n > 0; pending = pending[n:] {
				var r Request
				var err error
				if r, n, err = CutRequest(pending, SafeBody); err != nil {
					t.Fatal(err)
				} else if n > 0 {
					got = append(got, r)
				}
			}
		}
		if len(pending) > 0 || !sameRequests(got, want) {
			t.Fatalf("got %v with %x left over", got, pending)
		}
	})
}

func TestABodyMayFillTheLimitButNotPassIt(t *testing.T) {
	for size, fits := range map[int]bool{SafeBody: true, SafeBody + 1: false} {
		_, n, err := CutRequest(Packet{TypeSpawn, make([]byte, size)}.To(7).Append(nil), SafeBody)
		if fits && n != 6+size || !fits && (err == nil || *AsError(err).Server != 7 || *AsError(err).Type != TypeSpawn) {
			t.Errorf("a body of %d bytes: cut %d, %v", size, n, err)
		}
	}
}

func FuzzPackets(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(unhex(f, s.Hex))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		r, n, err := CutRequest(stream, SafeBody)
		if n > 0 && !bytes.Equal(r.Append(nil), stream[:n]) || err != nil && AsError(err).Code != CodeBadFrame {
			t.Fatalf("cut %d bytes as %v, %v", n, r, err)
		}
		packets := slices.Collect(Packets(stream))
		if n > 0 {
			packets = append(packets, r.Packet)
		}
		for _, p := range packets {
			if _, _, err := recode(p); err != nil && AsError(err).Code != CodeBadPacket {
				t.Fatal(err)
			}
			checkOneLine(t, Describe(p))
		}
	})
}
