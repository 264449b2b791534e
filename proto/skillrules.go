package proto

// SkillRules are the numbers of skills and items. A welcome has them if its room has skills. Settings describes each one.
type SkillRules struct {
	HopTime        int `json:"hopTime"        toml:"hopTime"`
	HopCooldown    int `json:"hopCooldown"    toml:"hopCooldown"`
	ShieldTime     int `json:"shieldTime"     toml:"shieldTime"`
	ShieldCooldown int `json:"shieldCooldown" toml:"shieldCooldown"`
	HealLife       int `json:"healLife"       toml:"healLife"`
	HealRange      int `json:"healRange"      toml:"healRange"`
	AimedCooldown  int `json:"aimedCooldown"  toml:"aimedCooldown"`
	ItemCount      int `json:"itemCount"      toml:"itemCount"`
	ItemEvery      int `json:"itemEvery"      toml:"itemEvery"`
	PickupTime     int `json:"pickupTime"     toml:"pickupTime"`
	BagSize        int `json:"bagSize"        toml:"bagSize"`
}

// DefaultSkillRules returns the numbers that a room with skills has unless the config file says otherwise.
func DefaultSkillRules() SkillRules {
	return SkillRules{
		HopTime: 400, HopCooldown: 3000, ShieldTime: 1500, ShieldCooldown: 10_000, HealLife: 2, HealRange: 300,
		AimedCooldown: 5000, ItemCount: 4, ItemEvery: 4000, PickupTime: 300, BagSize: 3,
	}
}

// Settings lists the numbers with their values and ranges.
func (r SkillRules) Settings() []Setting {
	const tenMinutes = 600_000 // fits 16 bits of steps
	return []Setting{
		{"hopTime", r.HopTime, 20, tenMinutes, "Milliseconds in which shots pass under a jumping gopher."},
		{"hopCooldown", r.HopCooldown, 0, tenMinutes, "Milliseconds from one jump to the next."},
		{"shieldTime", r.ShieldTime, 20, tenMinutes, "Milliseconds in which a shield stops the next hit."},
		{"shieldCooldown", r.ShieldCooldown, 0, tenMinutes, "Milliseconds from one shield to the next."},
		{"healLife", r.HealLife, 1, 1000, "Life that a carrot gives."},
		{"healRange", r.HealRange, 0, 32000, "Pixels within which another gopher can be healed."},
		{"aimedCooldown", r.AimedCooldown, 0, tenMinutes, "Milliseconds from one aimed shot to the next."},
		{"itemCount", r.ItemCount, 0, 100, "New items appear while fewer than this lie on the ground, and someone plays."},
		{"itemEvery", r.ItemEvery, 20, tenMinutes, "Milliseconds from one new item to the next."},
		{"pickupTime", r.PickupTime, 0, tenMinutes, "Milliseconds of staying on an item to pick it up."},
		{"bagSize", r.BagSize, 1, 99, "Items of each kind that a bag holds."},
	}
}
