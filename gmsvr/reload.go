package gmsvr

// reload takes new settings under live players. Rules that a player has brought hold until the last player has left.
func (r *room) reload(settings Settings) {
	if err := settings.Check(); err != nil {
		r.log.Error("keeping the old settings", "cause", err)
		return
	}
	old, rules := r.config.Settings, settings.Rules
	if settings == old {
		return
	}
	if brought := r.playersRules(); brought != nil && settings.PlayerRules {
		rules = *brought
	}
	r.config.Settings = settings
	r.plain.setBudget(settings.PlainPerSecond)
	if rules != r.world.Rules() || settings.Skills != old.Skills || settings.SkillRules != old.SkillRules {
		r.reform(rules)
	}
	r.world.Unranked = rules != settings.Rules
	r.log.Info("took new settings")
}
