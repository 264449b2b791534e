package proto

import (
	"fmt"
	"math"
	"time"
)

// StepLength is the time between two steps of a room.
const StepLength = 20 * time.Millisecond

// Rules are the settings of the game. Their keys are the same on the wire and in the config file.
// Settings describes each one.
type Rules struct {
	Width           int    `json:"width"           toml:"width"`
	Height          int    `json:"height"          toml:"height"`
	MaxLife         int    `json:"maxLife"         toml:"maxLife"`
	MaxSize         int    `json:"maxSize"         toml:"maxSize"`
	DmgSize         int    `json:"dmgSize"         toml:"dmgSize"`
	BombLife        int    `json:"bombLife"        toml:"bombLife"`
	BombSize        int    `json:"bombSize"        toml:"bombSize"`
	BombSpeed       int    `json:"bombSpeed"       toml:"bombSpeed"`
	BombFire        int    `json:"bombFire"        toml:"bombFire"`
	BombDmg         int    `json:"bombDmg"         toml:"bombDmg"`
	MissileLife     int    `json:"missileLife"     toml:"missileLife"`
	MissileSize     int    `json:"missileSize"     toml:"missileSize"`
	MissileSpeed    int    `json:"missileSpeed"    toml:"missileSpeed"`
	MissileFire     int    `json:"missileFire"     toml:"missileFire"`
	MissileDmg      int    `json:"missileDmg"      toml:"missileDmg"`
	MissileCharging int    `json:"missileCharging" toml:"missileCharging"`
	MissileCharged  int    `json:"missileCharged"  toml:"missileCharged"`
	DmgMessage      string `json:"dmgMessage"      toml:"dmgMessage"`
	MissileMessage  string `json:"missileMessage"  toml:"missileMessage"`
}

// DefaultRules returns the rules of the original game.
func DefaultRules() Rules {
	return Rules{
		Width: 1920, Height: 1080, MaxLife: 5, MaxSize: 100, DmgSize: 12,
		BombLife: 30, BombSize: 30, BombSpeed: 20, BombFire: 24, BombDmg: 1,
		MissileLife: 40, MissileSize: 50, MissileSpeed: 32, MissileFire: 36, MissileDmg: 4,
		MissileCharging: 300, MissileCharged: 700,
		DmgMessage: "Ouch...", MissileMessage: "Help me!!",
	}
}

// Settings lists the rules with their values and ranges.
func (r Rules) Settings() []Setting {
	return []Setting{
		{"width", r.Width, 100, 16000, "Width of the arena, in pixels."},
		{"height", r.Height, 100, 16000, "Height of the arena, in pixels."},
		{"maxLife", r.MaxLife, 1, 1000, "Life of a new gopher."},
		{"maxSize", r.MaxSize, 1, 2000, "Side of a gopher's hit box, and of an unhurt gopher's picture, in pixels."},
		{"dmgSize", r.DmgSize, 0, 2000, "Pixels that the picture shrinks for each life lost."},
		{"bombLife", r.BombLife, 1, 1000, "Steps that a bomb lasts."},
		{"bombSize", r.BombSize, 1, 2000, "Side of a bomb's box, in pixels. It hits only when wholly inside a gopher's."},
		{"bombSpeed", r.BombSpeed, 0, 1000, "Pixels that a bomb flies in a step."},
		{"bombFire", r.BombFire, 0, 1000, "A bomb is armed once its life is below this."},
		{"bombDmg", r.BombDmg, 0, 1000, "Life that a bomb takes."},
		{"missileLife", r.MissileLife, 1, 1000, "Steps that a missile lasts."},
		{"missileSize", r.MissileSize, 1, 2000, "Side of a missile's box, in pixels."},
		{"missileSpeed", r.MissileSpeed, 0, 1000, "Pixels that a missile flies in a step."},
		{"missileFire", r.MissileFire, 0, 1000, "A missile is armed once its life is below this."},
		{"missileDmg", r.MissileDmg, 0, 1000, "Life that a missile takes."},
		{"missileCharging", r.MissileCharging, 0, 60000, "Milliseconds of holding until the charge shows."},
		{"missileCharged", r.MissileCharged, 0, 60000, "Further milliseconds until the missile is ready."},
		{"dmgMessage", r.DmgMessage, 0, 64, "What a gopher screams when a bomb hits."},
		{"missileMessage", r.MissileMessage, 0, 64, "What a gopher screams when a missile hits."},
	}
}

// Check returns a *SettingError for the first rule that is out of range.
func (r Rules) Check() error {
	if err := CheckSettings(r.Settings()); err != nil {
		return err
	}
	reach := math.MaxInt16 - max(r.Width, r.Height)
	for _, shot := range []struct {
		name   string
		flight int
	}{{"bomb", r.BombLife * r.BombSpeed}, {"missile", r.MissileLife * r.MissileSpeed}} {
		if shot.flight > reach {
			return &SettingError{shot.name + "Speed", fmt.Sprintf(
				"times %sLife is %d pixels, but in this arena a shot may fly %d at most; lower one of them", shot.name, shot.flight, reach)}
		}
	}
	return nil
}
