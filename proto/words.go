package proto

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// pair is a key=value of a readable packet.
type pair struct{ key, value string }

// cutWord splits text at its first white space, or character of stops in either width.
func cutWord(text, stops string) (word, rest string) {
	end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(stops, narrow(r)) })
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

// splitPairs reads the key=value words of a line, up to a comment.
func splitPairs(text string) (pairs []pair, err error) {
	for {
		text = strings.TrimSpace(text)
		if first, _ := utf8.DecodeRuneInString(text); text == "" || narrow(first) == '#' {
			return pairs, nil
		}
		key, rest := cutWord(text, "=")
		sign, size := utf8.DecodeRuneInString(rest)
		if narrow(sign) != '=' {
			return nil, Errorf(CodeBadPacket, `%q is not key=value; put text with spaces in quotes, as in name="Ann Lee"`, key)
		}
		p := pair{key: strings.Map(narrow, key)}
		if p.value, text, err = cutValue(rest[size:]); err != nil {
			return nil, err
		}
		pairs = append(pairs, p)
	}
}

// cutValue reads one word, 'text as it stands', or "text with Go's escapes".
func cutValue(text string) (value, rest string, err error) {
	ok := true
	switch {
	case strings.HasPrefix(text, `"`):
		quoted, err := strconv.QuotedPrefix(text)
		value, _ = strconv.Unquote(quoted)
		rest, ok = text[len(quoted):], err == nil
	case strings.HasPrefix(text, "'"):
		value, rest, ok = strings.Cut(text[1:], "'")
	default:
		value, rest = cutWord(text, "")
	}
	if !ok {
		return "", "", Errorf(CodeBadPacket, "%q lacks its closing quote, or has a stray backslash", text)
	}
	return value, rest, nil
}
