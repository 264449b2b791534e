package config

import (
	"slices"
	"testing"
)

func TestShotsThatCannotHitAreWarnedOf(t *testing.T) {
	const tooBig = "no bomb can hit, since it must lie wholly inside a gopher; lower bombSize (120) or raise maxSize (100)"
	for text, want := range map[string][]string{
		"": nil,
		"[rules]\nbombSize = 101\nmissileFire = 2":          nil,
		"[rules]\nbombSize = 120\n[room.2]\nmaxLife = 1":    {tooBig},
		"[room.2]\nbombSize = 120\n[room.3]\nmaxSize = 200": {"in room 2, " + tooBig},
		"[rules]\nmissileFire = 1":                          {"no missile can hit, since it ends before it is armed; raise missileFire (1)"},
	} {
		config, err := parse("my.toml", []byte(text))
		if got := config.Warnings(); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}
