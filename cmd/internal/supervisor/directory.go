package supervisor

import (
	"slices"
	"sync"
)

// directory knows which children have been ready, and their latest addresses.
type directory struct {
	children int
	allReady func()

	mu      sync.Mutex // guards the rest
	entries []entry    // one a child, oldest first
	serial  int
	changed chan struct{} // closed and replaced by each change
}

// entry travels down the pipe of a Front child.
type entry struct {
	Name   string `json:"name"`
	Addr   string `json:"addr"`
	serial int
}

func newDirectory(children int, allReady func()) *directory {
	return &directory{children: children, allReady: allReady, changed: make(chan struct{})}
}

func (d *directory) add(name, addr string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	before := len(d.entries)
	d.serial++
	d.entries = slices.DeleteFunc(d.entries, func(e entry) bool { return e.Name == name })
	d.entries = append(d.entries, entry{name, addr, d.serial})
	close(d.changed)
	d.changed = make(chan struct{})
	if before < d.children && len(d.entries) == d.children {
		go d.allReady()
	}
}

// since returns the addresses that are newer than a serial number, and a channel that the next change closes.
func (d *directory) since(serial int) ([]entry, <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.entries), func(e entry) bool { return e.serial <= serial || e.Addr == "" }), d.changed
}
