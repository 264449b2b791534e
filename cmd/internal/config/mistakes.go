package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/gopherwar/gopherwar/proto"
)

var (
	listKeys = []string{"origins", "proxies"}
	topKeys  = append([]string{"rules", "room", "limits", "save", "chat", "zone"}, listKeys...)
)

func keys(settings []proto.Setting) []string {
	var keys []string
	for _, s := range settings {
		keys = append(keys, s.Key)
	}
	return keys
}

// syntaxError names a stray character itself, because the parser names only its first byte.
func syntaxError(name string, text []byte, bad *toml.DecodeError) error {
	row, column := bad.Position()
	lines := bytes.Split(text, []byte{'\n'})
	line := lines[min(row, len(lines))-1]
	cause := strings.TrimPrefix(bad.Error(), "toml: ")
	if stray, _ := utf8.DecodeRune(line[min(column-1, len(line)):]); !utf8.Valid(line) {
		cause = "it is not UTF-8; save the file as UTF-8"
	} else if stray >= utf8.RuneSelf && stray != utf8.RuneError {
		cause = fmt.Sprintf("it holds %q; outside quotes, type only plain ASCII", stray)
	}
	return fmt.Errorf("%s:%d: this line is not valid TOML (%s): %.80q", name, row, cause, bytes.Trim(line, " \t\r"))
}

// unknown explains a key that is not among those known at its place.
func (n node) unknown(known []string) error {
	key, cure := n.key(), "`gopherwar config` lists them all"
	defaults := Default()
	home := slices.IndexFunc(defaults.Sections(), func(s Section) bool { return slices.Contains(keys(s.Settings), key) })
	switch {
	case slices.Contains(keys(defaults.Rules.Settings()), key):
		cure = "it belongs under [rules] or [room.N]"
	case home >= 0:
		cure = "it belongs under [" + defaults.Sections()[home].Name + "]"
	case slices.Contains(listKeys, key):
		cure = "it belongs at the top of the file, above the first [table]"
	case nearest(key, known) != "":
		cure = "did you mean " + nearest(key, known) + "?"
	}
	return n.errorf("%q is not a setting; %s", n, cure)
}

// nearest returns the known key that a mistyped one most likely means, or "".
func nearest(key string, known []string) (best string) {
	plain := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(key))
	limit := 1 + min(max(2, len(plain)/3), 4)
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(plain, strings.ToLower(candidate)); distance < limit {
			best, limit = candidate, distance
		}
	}
	return best
}

func (n node) mustBeTable(heading string) error {
	if _, ok := n.value.(map[string]any); !ok {
		return n.errorf("%s is %s, but must be a table, headed like %s", n, kind(n.value), heading)
	}
	return nil
}

// mustFit checks that the value has the setting's type. Ranges are for the server's own Check.
func (n node) mustFit(setting proto.Setting) error {
	if kind(n.value) != kind(setting.Value) {
		return n.errorf("%s is %s, but must be %s, as in %s", n, kind(n.value), kind(setting.Value), assignment(setting.Key, setting.Value))
	}
	return nil
}

func kind(value any) string {
	switch value.(type) {
	case int, int64:
		return "a whole number"
	case float64:
		return "a decimal number"
	case string:
		return "text in quotes"
	case bool:
		return "true or false"
	case []any:
		return "a list"
	case map[string]any:
		return "a table"
	default:
		return "a date or time"
	}
}
