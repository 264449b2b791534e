package config

import (
	"testing"

	"github.com/gopherwar/gopherwar/proto"
)

func TestWhichRoomsHaveSkills(t *testing.T) {
	for text, want := range map[string][5]bool{
		"":                        {false, false, true, true, false},
		Default().Text():          {false, false, true, true, false},
		"[room.3]\nmaxLife = 9":   {false, false, true, true, false},
		"[rules]\nskills = false": {},
		"[rules]\nskills = true":  {true, true, true, true, true},
		"room.1.skills=true\nroom.4.skills=false": {true, false, true, false, false},
	} {
		c, err := parse("test.toml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var got [5]bool
		for i := range got {
			got[i] = c.Room(proto.ServerID(i + 1)).Skills
		}
		if got != want {
			t.Errorf("rooms 1 to 5 have skills %v, want %v, with\n%s", got, want, text)
		}
	}
}
