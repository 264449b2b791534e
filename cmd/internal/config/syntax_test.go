package config

import (
	"strings"
	"testing"
)

func TestWhatKeyboardsAndEditorsProduceIsExplained(t *testing.T) {
	for line, want := range map[string]string{
		"maxLife = ５":                     "５ (U+FF15) is not valid here; type a plain 5 in its place\n    maxLife = ５",
		"maxLife = 1０":                    "type a plain 0 in its place",
		"maxLife＝3":                       "type a plain = in its place",
		"maxLife = ー3":                    "type a plain - in its place",
		"ｍaxLife = 3":                     "type a plain m in its place",
		"［chat］":                          "type a plain [ in its place",
		"「chat」":                          "type a plain [ in its place",
		"＃ 体力":                            "type a plain # in its place",
		"maxLife\u3000= 5":                "a full-width space (U+3000) is not valid here; type a plain space",
		"maxLife = 5\u3000# 体力":           "a full-width space (U+3000)",
		"\u3000":                          "a full-width space (U+3000)",
		"maxLife =\u00a05":                "a special space (U+00A0) is not valid here; type a plain space",
		"\ufeffmaxLife = 5":               "an invisible character (U+FEFF) is not valid here; delete it",
		"dmgMessage = “Ouch”":             `“ (U+201C) is not valid here; type a plain " in its place`,
		`dmgMessage = "Ouch”`:             `” (U+201D) is not valid here; type a plain " in its place`,
		`dmgMessage = 'Ouch’`:             `type a plain ' in its place`,
		"dmgMessage = 「痛い」":               `put text between " and "`,
		"dmgMessage = 痛い":                 `痛 (U+75DB) is not valid here; put text in "quotes"`,
		"dmgMessage = Ouch":               `write text in "quotes"`,
		`dmgMessage = "Ouch`:              "no closing quote",
		`dmgMessage = "\(^o^)/"`:          `write \\ or use 'single quotes'`,
		`images = "C:\Users\ann"`:         `write \\ or use 'single quotes'`,
		`dmgMessage = "C:\new\temp"`:      `no control character; a backslash`,
		"skills = True":                   "true or false in small letters",
		"width = 1,920":                   "a number in digits alone",
		"maxLife: 3":                      "a line is key = value",
		"// mine":                         "or a # comment",
		"```":                             "code fence; delete the line",
		"[rules]":                         "already exists; keep one of the two",
		"# \x90\xdd\x92\xe8":              "such as Shift-JIS or Windows' ANSI; save the file as UTF-8",
		"dmgMessage = \"\x95\x5c\"":       "such as Shift-JIS", // its second byte is a backslash
		"dmgMessage = \"A\xefe\"":         "save the file as UTF-8",
		"maxLife = 3\rwidth = 900":        "CR alone; save the file with LF or CRLF",
		"m\x00a\x00x\x00L\x00i\x00f\x00e": "UTF-16 without a byte order mark does; save it as UTF-8",
		"maxLife = \x1b[2J":               "maxLife = \ufffd[2J",
	} {
		for _, end := range []string{"", "\n", "\r\n"} {
			_, err := parse("my.toml", []byte("[rules]\r\n"+line+end))
			if err == nil || !strings.HasPrefix(err.Error(), "my.toml:2: ") || !strings.Contains(err.Error(), want) {
				t.Errorf("%q\n got %v\nwant %s", line+end, err, want)
			}
		}
	}
}
