// Package qr draws a QR code with a terminal's characters.
package qr

import (
	"strings"

	"github.com/yeqown/go-qrcode/v2"
)

// margin is the light border that the standard asks for, in modules.
const margin = 4

// Draw returns the code, two modules to a character, or "" for a text too long for one.
// Light modules are drawn, which suits a dark terminal; with colour, it suits any.
func Draw(text string, colour bool) string {
	var dark bitmap
	code, err := qrcode.NewWith(text, qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionLow))
	if err != nil || code.Save(&dark) != nil {
		return ""
	}
	start, end := "  ", "\n"
	if colour {
		start, end = "  \x1b[97;40m", "\x1b[0m\n"
	}
	var b strings.Builder
	for y := -margin; y < len(dark)+margin; y += 2 {
		b.WriteString(start)
		for x := -margin; x < len(dark)+margin; x++ {
			b.WriteString([]string{"█", "▀", "▄", " "}[2*dark.at(x, y)+dark.at(x, y+1)])
		}
		b.WriteString(end)
	}
	return b.String()
}

// bitmap is a qrcode.Writer that keeps the modules, by row.
type bitmap [][]bool

func (b *bitmap) Write(matrix qrcode.Matrix) error {
	*b = matrix.Bitmap()
	return nil
}

func (*bitmap) Close() error { return nil }

// at is 1 for a dark module.
func (b *bitmap) at(x, y int) int {
	if rows := *b; min(x, y) >= 0 && max(x, y) < len(rows) && rows[y][x] {
		return 1
	}
	return 0
}
