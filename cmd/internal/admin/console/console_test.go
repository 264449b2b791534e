package console

import (
	"strings"
	"testing"
)

func TestAnAddressMeansWhatTheRelayKnowsAClientBy(t *testing.T) {
	for text, want := range map[string]string{
		"203.0.113.7": "203.0.113.7/32", "203.0.113.7/24": "203.0.113.0/24", "::ffff:203.0.113.7": "203.0.113.7/32",
		"::ffff:203.0.113.0/120": "203.0.113.0/24", "2001:db8::5": "2001:db8::/64", "2001:db8::/48": "2001:db8::/48",
		"fe80::1%eth0": "fe80::/64", "::1": "::1/128", "": "", "203.0.113.7:80": "", "203.0.113.0/33": "",
	} {
		if got, err := parseNetwork(text); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestANameCannotSteerTheTerminalOrHide(t *testing.T) {
	shown := playerTable([]Player{{Name: "a\x1b[2J\nb\tc"}, {Name: "ann\u200b"}, {Name: "あ"}})
	if strings.ContainsAny(shown, "\x1b\t\u200b") || strings.Count(shown, "\n") != 3 || !strings.HasSuffix(shown, " あ") {
		t.Errorf("got %q", shown)
	}
}

func TestANameIsFoundHoweverItIsComposed(t *testing.T) {
	players := []Player{{Player: "1", Name: "Rene\u0301e"}, {Player: "2", Name: "guest"}, {Player: "3"}}
	for typed, want := range map[string]string{"RENÉE": "1", "guest": "2", "3": "3", " ": "", "": ""} {
		if got, _ := (Who{Text: typed}).among(players); got.Player != want {
			t.Errorf("%q: got %q, want %q", typed, got.Player, want)
		}
	}
}
