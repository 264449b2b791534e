package console

import (
	"encoding/json"
	"testing"
)

// Scripts read these. A later release may add keys, but must not rename or drop one.
func TestTheJSONOfTheFirstRelease(t *testing.T) {
	for text, shape := range map[string]any{
		`{"processes":[{"name":"gmsvr1","host":"a","pid":7,"state":"serving","started":"2026-01-02T03:04:05Z","restarts":0,"players":3,"admin":"127.0.0.1:9"}],` +
			`"rooms":[{"id":1,"up":true,"players":3,"capacity":256,"relays":1,"standbys":0}],"players":3}`: new(Overview),
		`[{"name":"Ann","player":"JUNFWJOKVQQLMWVW","account":true,"room":1,"address":"203.0.113.7","relay":"a/7"}]`: new([]Player),
	} {
		if err := json.Unmarshal([]byte(text), shape); err != nil {
			t.Fatal(err)
		}
		if again, _ := json.Marshal(shape); string(again) != text {
			t.Errorf("got  %s\nwant %s", again, text)
		}
	}
}
