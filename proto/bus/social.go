package bus

// Mates is how the chat server asks the zone server for a party. Rosters say the same, but a moment later.
const Mates Call[MatesOf, MateList] = "gopherwar.mates"

// MatesOf names a player.
type MatesOf struct {
	Player string `json:"player"`
}

// MateList is the player's whole party, or empty.
type MateList struct {
	// Known is false while the zone server has not read its parties.
	Known   bool     `json:"known"`
	Players []string `json:"players"`
}
