// Package textfile reads the small files that people write in editors and shells.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is far above a config file for every room; more means that the wrong file was named.
const maxSize = 1 << 20

// Read returns a file's text as UTF-8. It follows a byte order mark, since PowerShell's > writes UTF-16.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSize+1))
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s is larger than 1 MiB; is it the right file?", path)
	}
	return text, err
}
