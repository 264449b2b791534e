package link

import "cmp"

// Stamp orders the states of a room: by the process that made them, then by its count of changes.
type Stamp struct{ Incarnation, Step uint64 }

// After reports whether s is the newer stamp.
func (s Stamp) After(other Stamp) bool {
	return cmp.Or(cmp.Compare(s.Incarnation, other.Incarnation), cmp.Compare(s.Step, other.Step)) > 0
}

// State is a copy of what a room needs to carry on after its death. Every linked relay keeps one,
// without understanding it, and offers it to the room's successor. The zero value is empty.
type State struct {
	Stamp   Stamp
	Entries map[uint32][]byte
}

// Apply makes the change that op describes. It reports false if op is not about a State.
func (s *State) Apply(op Op) bool {
	switch op.Kind {
	case opReset:
		*s = State{}
	case opPut:
		if s.Entries == nil {
			s.Entries = map[uint32][]byte{}
		}
		s.Entries[op.ID] = append(s.Entries[op.ID][:0], op.Body...)
	case opDelete:
		delete(s.Entries, op.ID)
	case opStamp:
		if len(op.Body) == 16 {
			s.Stamp = Stamp{be.Uint64(op.Body), be.Uint64(op.Body[8:])}
		}
	default:
		return false
	}
	return true
}

// AddState adds the ops that make the peer's State equal to s.
func (c *Conn) AddState(s *State) {
	c.AddReset()
	for key, value := range s.Entries {
		c.AddPut(key, value)
	}
	c.AddStamp(s.Stamp)
}

// AddReset adds an op that empties the peer's State.
func (c *Conn) AddReset() { c.Add(opReset, 0, nil) }

// AddPut adds an op that sets an entry of the peer's State.
func (c *Conn) AddPut(key uint32, value []byte) { c.Add(opPut, key, value) }

// AddDelete adds an op that removes an entry of the peer's State.
func (c *Conn) AddDelete(key uint32) { c.Add(opDelete, key, nil) }

// AddStamp adds an op that dates the peer's State.
func (c *Conn) AddStamp(s Stamp) {
	var body [16]byte
	c.Add(opStamp, 0, be.AppendUint64(be.AppendUint64(body[:0], s.Incarnation), s.Step))
}
