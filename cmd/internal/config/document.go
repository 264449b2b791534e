package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// document knows where each key of a TOML file stands, which the decoder does not tell.
type document struct {
	name    string
	text    []byte
	offsets map[string]int // by dotted path; the first mention
}

// node is a value in a document, or a key that the document lacks.
type node struct {
	doc   *document
	path  []string
	value any
}

func parseDocument(name string, text []byte) (node, error) {
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			return node{}, syntaxError(name, text, bad)
		}
		return node{}, fmt.Errorf("%s: %w", name, err)
	}
	doc := &document{name, text, map[string]int{}}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			doc.index(table, expression)
		} else {
			table = doc.index(nil, expression)
		}
	}
	return node{doc, nil, values}, nil
}

// index notes where the keys of a heading or an assignment stand, and returns its path.
func (d *document) index(path []string, expression *unstable.Node) []string {
	path = slices.Clone(path)
	for key := expression.Key(); key.Next(); {
		path = append(path, string(key.Node().Data))
		dotted := strings.Join(path, ".")
		if _, seen := d.offsets[dotted]; !seen {
			d.offsets[dotted] = int(key.Node().Raw.Offset)
		}
	}
	if expression.Kind == unstable.KeyValue && expression.Value().Kind == unstable.InlineTable {
		for entry := expression.Value().Children(); entry.Next(); {
			d.index(path, entry.Node())
		}
	}
	return path
}

func (n node) String() string { return strings.Join(n.path, ".") }

func (n node) key() string { return n.path[len(n.path)-1] }

func (n node) child(key string) node {
	table, _ := n.value.(map[string]any)
	return node{n.doc, append(slices.Clone(n.path), key), table[key]}
}

// children returns a table's entries in the file's order, so that the first fault is the one reported.
func (n node) children() []node {
	table, _ := n.value.(map[string]any)
	var children []node
	for key := range table {
		children = append(children, n.child(key))
	}
	slices.SortFunc(children, func(a, b node) int { return cmp.Compare(a.offset(), b.offset()) })
	return children
}

// offset is where the key stands or, if the file lacks it, its table.
func (n node) offset() int {
	for path := n.path; len(path) > 0; path = path[:len(path)-1] {
		if offset, ok := n.doc.offsets[strings.Join(path, ".")]; ok {
			return offset
		}
	}
	return 0
}

func (n node) errorf(format string, args ...any) error {
	line := 1 + bytes.Count(n.doc.text[:n.offset()], []byte{'\n'})
	return fmt.Errorf("%s:%d: %s", n.doc.name, line, fmt.Sprintf(format, args...))
}
