package console

import (
	"strings"
	"testing"
)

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
