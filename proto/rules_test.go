package proto

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
)

// ruleAtFault returns the key that Check names for the default rules with those changes.
func ruleAtFault(t *testing.T, changes map[string]any) string {
	t.Helper()
	rules := DefaultRules()
	if text, err := json.Marshal(changes); err != nil || json.Unmarshal(text, &rules) != nil {
		t.Fatalf("cannot apply %v", changes)
	}
	if fault, ok := errors.AsType[*SettingError](rules.Check()); ok {
		return fault.Key
	}
	return ""
}

func TestEveryRuleHasARange(t *testing.T) {
	settings := DefaultRules().Settings()
	if fields := reflect.TypeFor[Rules]().NumField(); len(settings) != fields {
		t.Errorf("%d settings for %d rules", len(settings), fields)
	}
	for _, s := range settings {
		faults := map[any]string{s.Min: "", s.Max: "", s.Min - 1: s.Key, s.Max + 1: s.Key}
		if _, isText := s.Value.(string); isText {
			faults = map[any]string{"": "", strings.Repeat("あ", s.Max): "", strings.Repeat("a", s.Max+1): s.Key}
		}
		for value, want := range faults {
			// Short, slow shots keep the flight's own bound out of the way.
			changes := map[string]any{"bombLife": 1, "bombSpeed": 1, "missileLife": 1, "missileSpeed": 1}
			if changes[s.Key] = value; ruleAtFault(t, changes) != want {
				t.Errorf("%s = %v: Check names %q, want %q", s.Key, value, ruleAtFault(t, changes), want)
			}
		}
	}
}

func TestNoShotCanLeaveSixteenBits(t *testing.T) {
	for _, shot := range []string{"bomb", "missile"} {
		for height, want := range map[int]string{15767: "", 15768: shot + "Speed"} {
			if got := ruleAtFault(t, map[string]any{"height": height, shot + "Life": 17, shot + "Speed": 1000}); got != want {
				t.Errorf("a %s in an arena %d high: Check names %q, want %q", shot, height, got, want)
			}
		}
	}
}

func TestCleanName(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "guest",
		" \u3000\u202e\x00 ":     "guest",
		"  Ann   Lee ":           "Ann_Lee",
		"山田\u3000 太郎":            "山田_太郎",
		"A\x1b[1m\u2066n\xffn\n": "A[1mnn",
		"<b>&":                   "<b>&",
		"👩\u200d💻":               "👩\u200d💻",
		strings.Repeat("あ", 25):  strings.Repeat("あ", 24),
	} {
		if got := CleanName(text); got != want {
			t.Errorf("CleanName(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDirectionOfAMovement(t *testing.T) {
	for move, want := range map[[2]int]Direction{{0, 5}: Down, {5, 0}: Right, {1, -5}: Up, {-5, 4}: Left, {3, 3}: Right, {-3, 3}: Left} {
		got := DirectionOf(move[0], move[1])
		if dx, dy := got.Unit(); got != want || dx*move[0]+dy*move[1] <= 0 {
			t.Errorf("%v gives %d, whose unit is %d,%d; want %d", move, got, dx, dy, want)
		}
	}
}
