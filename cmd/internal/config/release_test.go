package config

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/gopherwar/gopherwar/proto"
)

// The file sets all that release 1.0 has. Users keep such files, so it must never be edited to make this pass.
func TestFileOfTheFirstReleaseMeansTheSame(t *testing.T) {
	const path = "testdata/release-1.0.toml"
	c, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	var written struct {
		Rules, Limits, Save, Chat, Zone map[string]any
		Room                            map[string]map[string]any
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(text, &written)
	}
	if err != nil {
		t.Fatal(err)
	}
	compare := func(table map[string]any, loaded []proto.Setting) {
		t.Helper()
		if len(table) == 0 {
			t.Error("the file lacks a table")
		}
		for key, want := range table {
			if !slices.ContainsFunc(loaded, func(s proto.Setting) bool { return s.Key == key && fmt.Sprint(s.Value) == fmt.Sprint(want) }) {
				t.Errorf("%s is not %v", key, want)
			}
		}
	}
	compare(written.Rules, c.Room(1).Settings())
	compare(written.Room["2"], c.Room(2).Settings())
	compare(written.Limits, c.Limits.Settings())
	compare(written.Save, c.Save.Settings())
	compare(written.Chat, c.Chat.Settings())
	compare(written.Zone, c.Zone.Settings())
	if got := fmt.Sprint(c.Origins, c.Proxies); got != "[https://example.com *] [127.0.0.1/32 10.0.0.0/8]" {
		t.Errorf("the lists are %s", got)
	}
}
