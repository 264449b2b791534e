package gmsvr

import "github.com/gopherwar/gopherwar/proto"

// bringRules applies the rules that a player brings, where the room lets it. With nil it brings the room's own.
func (r *room) bringRules(rules *proto.Rules) error {
	own := r.config.Settings.Rules
	if rules == nil {
		rules = &own
	}
	if !r.config.Settings.PlayerRules {
		if *rules != own && !r.rulesDifferLogged {
			r.rulesDifferLogged = true
			r.log.Info("a player's rules differ from the room's, which hold; set playerRules to let players bring their own")
		}
		return nil
	}
	if r.world.Players() > 0 {
		return nil
	}
	if err := rules.Check(); err != nil {
		return proto.Errorf(proto.CodeBadPacket, "in your rules, %v", err)
	}
	r.setRules(*rules)
	return nil
}

// playersRules returns the rules in force if a player brought them, or else nil.
func (r *room) playersRules() *proto.Rules {
	if rules := r.world.Rules(); rules != r.config.Settings.Rules {
		return &rules
	}
	return nil
}

// settleRules goes back to the room's own rules once the last player has left.
func (r *room) settleRules() {
	if r.config.Settings.PlayerRules && r.world.Players() == 0 {
		r.setRules(r.config.Settings.Rules)
	}
}

func (r *room) setRules(rules proto.Rules) {
	if rules != r.world.Rules() {
		r.reform(rules)
	}
}

// reform gives the world those rules and the room's skills, and everyone a new welcome.
func (r *room) reform(rules proto.Rules) {
	for _, seat := range r.seats.byID {
		if s := seat.session; s != nil && !s.owedWelcome {
			r.welcome(s, false, true)
		}
	}
	var skills *proto.SkillRules
	if r.config.Settings.Skills {
		skills = &r.config.Settings.SkillRules
	}
	r.world.Reform(rules, skills)
	r.world.Unranked = rules != r.config.Settings.Rules
	// A client that spawns expects its `entered` after the welcome, so the welcome cannot wait for the flush.
	r.sendWelcomes()
}
