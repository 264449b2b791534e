package war

// Bag counts a gopher's items by kind. It has space for kinds to come.
type Bag [8]uint8

// Give adds items that the gopher's account had stored.
func (w *World) Give(g *Gopher, items Bag) {
	for kind, count := range items {
		g.Bag[kind] += count
	}
	w.markChanged(g)
}

// TakeBag empties the gopher's bag, since its items leave with its account.
func (w *World) TakeBag(g *Gopher) {
	g.Bag = Bag{}
	w.markChanged(g)
}
