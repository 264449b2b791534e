package save

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/gopherwar/gopherwar/proto"
)

// accountName returns a name as it is shown, and the key that all its spellings share:
// any letter case, width or Unicode form, with or without invisible characters.
func accountName(text string) (name, key string) {
	name = proto.CleanName(norm.NFC.String(text)) // composed first, so that each form is cut at the same place
	key = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	// Twice, since each step can bring out more for the other: ㎒ is MHz.
	for range 2 {
		key = cases.Fold().String(norm.NFKD.String(key))
	}
	return name, norm.NFKC.String(key)
}

func checkNewName(key string) error {
	switch key {
	case "", proto.CleanName(""):
		return proto.Errorf(proto.CodeBadName, "an account needs a visible name other than guest, of up to %d characters", proto.MaxName)
	case ".", "..": // a browser would resolve them in the record's URL
		return proto.Errorf(proto.CodeBadName, "a name cannot be only one or two dots; add a letter")
	}
	return nil
}
