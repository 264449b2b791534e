package proto

import (
	"encoding/hex"
	"strings"
	"testing"
)

const firstMove = "00010001000100030004000a"

var typedForms = []string{
	firstMove,
	"00010001000100030004000A\r\n",
	"\uFEFF" + firstMove,
	"  0001 0001\t0001 0003 0004 000a  # a move, 0x12 ＃",
	"0x" + firstMove + "#",
	"# lines that end in CR\r" + firstMove + "\r",
	"00:01:00:01:00:01:00:03:00:04:00:0A",
	"00-01-00-01-00-01-00-03-00-04-00-0a",
	`\x00\x01\x00\x01\x00\x01\x00\x03\x00\x04\x00\x0a`,
	"0x00, 0x01, 0X00, 0x01, 0x00,0x01, 0x000x03, 0x00, 0x04, 0x00, 0x0a,",
	"00–01—00‑01\u200B000100030004000a",
	"0 0 0 1 00010001000300040 00a",
	"０００１０００１０００１０００３０００４０００ａ",
	"０ｘ０００１　０００１：０００１、０００３，０００４ー００−０Ａ　＃ 移動",
	"￥ｘ００¥x01＼ｘ００－０１\u00a0000100030004000a",
}

func hexOf(requests []Request) string {
	var wire []byte
	for _, r := range requests {
		wire = r.Append(wire)
	}
	return hex.EncodeToString(wire)
}

func TestEveryWayOfTypingHex(t *testing.T) {
	for _, line := range typedForms {
		if got, err := ParseHexLine([]byte(line), SafeBody); err != nil || hexOf(got) != firstMove {
			t.Errorf("ParseHexLine(%q) = %s, %v", line, hexOf(got), err)
		}
		if got, err := ParseLine(line, 2); err != nil || hexOf(got) != firstMove {
			t.Errorf("ParseLine(%q) = %s, %v", line, hexOf(got), err)
		}
	}
}

func TestAHexLineHoldsAnyNumberOfPackets(t *testing.T) {
	for line, want := range map[string]int{"": 0, " \r\n": 0, "\uFEFF# only \xff a comment": 0, "0001 0010 0000" + firstMove + "0000 0019 0000": 3} {
		if got, err := ParseHexLine([]byte(line), SafeBody); err != nil || len(got) != want {
			t.Errorf("%q gave %v, %v; want %d packets", line, got, err, want)
		}
	}
}

var badHex = map[string]string{
	"0001000":                 "odd number of hex digits (7)",
	"０0 1g":                   `character 5, 'g', is not a hex digit`,
	"０００あ":                    "turn Japanese input off",
	"0x0x x":                  `character 6, 'x'`,
	`\00`:                     `character 1, '\\'`,
	"00\x1b[31m":              `'\x1b'`,
	"0\x000\x00":              "character 2 is not UTF-8",
	"\x82\x4f":                "character 1 is not UTF-8",
	firstMove + "0001":        "packet 2 is cut short: it has 2 of the 4 bytes",
	"0001 0001 0001 0003":     "type 1 takes 8 bytes after the server id and type, but has 4",
	"0001 0010":               "takes a length of 2 bytes",
	"0001 0014 0006 0001":     "its length says 6 bytes, but the line has 2 more",
	firstMove + "0001 0004":   "type 4 has no known size",
	"0001 0011 1001 00 00 00": "over the limit of 4096",
}

func TestABadHexLineDoesNothingAndNamesItsCause(t *testing.T) {
	for line, cause := range badHex {
		got, err := ParseHexLine([]byte(line), SafeBody)
		if got != nil || err == nil || AsError(err).Code != CodeBadPacket || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, %v; want %q", line, got, err, cause)
		}
	}
}

func TestAppendHexLine(t *testing.T) {
	got := AppendHexLine([]byte("> "), Packet{TypeMove, unhex(t, "000100030004000a")})
	if want := "> 0001000100030004000a  # mv id=1 (x,y)=(3,4)\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzTypedLines(f *testing.F) {
	for _, line := range typedForms {
		f.Add(line)
	}
	for _, lines := range []map[string]string{badHex, readable, badReadable} {
		for line := range lines {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		requests, err := ParseLine(line, 1)
		if err != nil {
			if checkOneLine(t, err.Error()); requests != nil || AsError(err).Code != CodeBadPacket {
				t.Fatalf("got %v and %v", requests, err)
			}
		}
		if again, err := ParseHexLine([]byte(hexOf(requests)), MaxBody); err != nil || !sameRequests(again, requests) {
			t.Fatalf("%v came back as %v, %v", requests, again, err)
		}
	})
}
