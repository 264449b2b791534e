package config

import (
	"fmt"
	"slices"

	"github.com/gopherwar/gopherwar/proto"
)

// Warnings describes the settings that are allowed, but can hardly be meant.
func (c Config) Warnings() []string {
	common := harmlessShots(c.Rules.Rules)
	warnings := slices.Clone(common)
	for _, id := range c.RoomIDs() {
		for _, warning := range harmlessShots(c.Room(id).Rules) {
			if !slices.Contains(common, warning) {
				warnings = append(warnings, fmt.Sprintf("in room %d, %s", id, warning))
			}
		}
	}
	return warnings
}

func harmlessShots(r proto.Rules) (warnings []string) {
	for _, shot := range []struct {
		name       string
		size, fire int
	}{{"bomb", r.BombSize, r.BombFire}, {"missile", r.MissileSize, r.MissileFire}} {
		if shot.size/2 > r.MaxSize/2 {
			warnings = append(warnings, fmt.Sprintf("no %[1]s can hit, since it must lie wholly inside a gopher; lower %[1]sSize (%d) or raise maxSize (%d)",
				shot.name, shot.size, r.MaxSize))
		}
		if shot.fire < 2 {
			warnings = append(warnings, fmt.Sprintf("no %[1]s can hit, since it ends before it is armed; raise %[1]sFire (%d)", shot.name, shot.fire))
		}
	}
	return warnings
}
