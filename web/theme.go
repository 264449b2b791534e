package web

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	pictureNames      = []string{"target", "bomb", "missile", "background", "gameover"}
	pictureExtensions = []string{".png", ".jpg", ".jpeg", ".webp", ".svg"}
)

// Pictures are held in memory and every player downloads them; a 4K photograph fits.
const maxPicture = 16 << 20

// addTheme adds the pictures in dir, and /theme.json, which tells the page their addresses.
func (s site) addTheme(dir string) error {
	addresses := map[string]string{}
	if dir != "" {
		pictures, err := findPictures(dir)
		if err != nil {
			return err
		}
		for name, fileName := range pictures {
			picture, err := readPicture(filepath.Join(dir, fileName))
			if err != nil {
				return fmt.Errorf("%s: %w", fileName, err)
			}
			addresses[name] = "theme/" + name
			s["/theme/"+name] = picture
		}
	}
	list, err := json.Marshal(addresses)
	s["/theme.json"] = newFile("application/json", list)
	return err
}

// findPictures returns the file name of each picture that dir replaces.
func findPictures(dir string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("name a folder of pictures that can be read: %w", err)
	}
	pictures := map[string]string{}
	for _, entry := range entries {
		lower := strings.ToLower(entry.Name())
		extension := filepath.Ext(lower)
		name := strings.TrimSuffix(lower, extension)
		if !slices.Contains(pictureNames, name) || !slices.Contains(pictureExtensions, extension) {
			continue
		}
		if other, twice := pictures[name]; twice {
			return nil, fmt.Errorf("both %s and %s would replace %q; remove one of them", other, entry.Name(), name)
		}
		pictures[name] = entry.Name()
	}
	if len(pictures) == 0 {
		return nil, fmt.Errorf("the folder holds no picture to use; name each one of %s, ending in one of %s",
			strings.Join(pictureNames, ", "), strings.Join(pictureExtensions, ", "))
	}
	return pictures, nil
}

// readPicture tells the format by the content, since a JPEG saved as .png is common and harmless.
func readPicture(path string) (file, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return file{}, err
	case !info.Mode().IsRegular():
		return file{}, errors.New("it is not a file; replace or remove it")
	case info.Size() > maxPicture:
		return file{}, fmt.Errorf("it is larger than %d MiB; scale it down", maxPicture>>20)
	}
	data, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		return file{}, err
	}
	switch kind := http.DetectContentType(data); {
	case kind == "image/png", kind == "image/jpeg", kind == "image/webp":
		return newFile(kind, data), nil
	case isSVG(data):
		return newFile(svgType, data), nil
	default:
		return file{}, errors.New("it is not a PNG, JPEG, WebP or SVG (with its xmlns) picture; save it in one of those formats")
	}
}

// isSVG asks for the namespace too, because browsers draw nothing without it.
func isSVG(data []byte) bool {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict = false // drawing programs declare entities of their own
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if root, ok := token.(xml.StartElement); ok {
			return root.Name.Local == "svg" && root.Name.Space != ""
		}
	}
}
