package war

import "github.com/gopherwar/gopherwar/proto"

// Reform changes the rules under whoever is there; with nil the arena has no skills. Shots and effects end,
// and places and lives are cut to fit. Everyone who watches needs a new snapshot.
func (w *World) Reform(rules proto.Rules, skills *proto.SkillRules) {
	for _, g := range w.gophers {
		for slot := range g.shots {
			if g.shots[slot].Life > 0 {
				w.miss(g, slot)
			}
		}
		w.endEffects(g)
		if int(g.Life) == w.rules.MaxLife || int(g.Life) > rules.MaxLife {
			g.Life = uint16(rules.MaxLife)
		}
	}
	if w.skills, w.skillRules, w.picking = nil, nil, false; skills != nil {
		w.EnableSkills(*skills)
	} else if lying := len(w.ground.Items); lying > 0 {
		w.Ledger.Rotted += lying
		w.ground.Items, w.groundChanged = nil, true
	}
	w.rules = rules
	w.clampItems()
	for _, g := range w.gophers {
		w.Enter(g)
	}
}
