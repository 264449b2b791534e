package proto

import (
	"strings"
	"unicode"
)

// MaxName is the length of a name in code points.
const MaxName = 24

// CleanName turns any text into a gopher's name: one word, without control or text-direction characters.
func CleanName(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, ""))
	name := firstRunes(strings.Join(strings.Fields(text), "_"), MaxName)
	if name == "" {
		return "guest"
	}
	return name
}

func firstRunes(s string, n int) string {
	for at := range s {
		if n == 0 {
			return s[:at]
		}
		n--
	}
	return s
}
