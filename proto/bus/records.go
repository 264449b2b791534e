package bus

import "github.com/gopherwar/gopherwar/proto"

// Records is where relays ask the save server for what they show over HTTP.
const Records Call[RecordQuery, RecordPage] = "gopherwar.records"

// RecordQuery asks for a page of the leaderboard or, with a Name, for that account's row alone, if there is one.
type RecordQuery struct {
	Name   string `json:"name"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

// RecordPage answers a RecordQuery.
type RecordPage struct {
	proto.Leaderboard
	// Player is that of the account that was asked for by name, so that an operator can ban one that is offline.
	Player string `json:"player"`
}
