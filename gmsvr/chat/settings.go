package chat

import "github.com/gopherwar/gopherwar/proto"

// Settings are the chat's reach and limits.
type Settings struct {
	Range          int `json:"range"          toml:"range"`
	History        int `json:"history"        toml:"history"`
	LinesPerMinute int `json:"linesPerMinute" toml:"linesPerMinute"`
	LineBurst      int `json:"lineBurst"      toml:"lineBurst"`
}

// DefaultSettings returns the settings that hold unless the config file changes them.
func DefaultSettings() Settings {
	return Settings{Range: 400, History: 20, LinesPerMinute: 60, LineBurst: 10}
}

// Settings lists the settings with their values and ranges.
func (s Settings) Settings() []proto.Setting {
	return []proto.Setting{
		{Key: "range", Value: s.Range, Min: 1, Max: 32_000,
			Help: "How far a line of the scope range is heard, in pixels."},
		{Key: "history", Value: s.History, Min: 0, Max: 50,
			Help: "Lines of a room that a newcomer sees."},
		{Key: "linesPerMinute", Value: s.LinesPerMinute, Min: 1, Max: 120_000,
			Help: "Lines that a player may say in a minute, in the long run. One more gets slow_down."},
		{Key: "lineBurst", Value: s.LineBurst, Min: 1, Max: 10_000,
			Help: "Lines that a player may say at once."},
	}
}

// Check returns a *proto.SettingError for the first setting that is out of range.
func (s Settings) Check() error { return proto.CheckSettings(s.Settings()) }
