package proto

// Stream builds what a server sends. Records of one type that follow each other share a packet.
// The zero value is empty, and a reused Stream allocates nothing.
type Stream struct {
	bytes []byte
	open  Type // the record type of the last packet, if that can take more
	body  int  // where the open packet's body starts
}

// Bytes returns the packets so far. They are valid until the next change.
func (s *Stream) Bytes() []byte { return s.bytes }

// Reset empties the stream and keeps its storage.
func (s *Stream) Reset() { s.bytes, s.open = s.bytes[:0], 0 }

// Add appends a packet.
func (s *Stream) Add(p Packet) { s.bytes, s.open = p.Append(s.bytes), 0 }

// AddTick appends a tick.
func (s *Stream) AddTick(n uint32) {
	s.bytes, s.open = be.AppendUint32(appendWords(s.bytes, uint16(TypeTick), 4), n), 0
}

// AddRecord appends a record, in a new packet if the last is of another type or full.
func AddRecord[R Record[R]](s *Stream, r R) {
	if t, size := r.layout(); s.open != t || len(s.bytes)-s.body+size > MaxBody {
		s.bytes = appendWords(s.bytes, uint16(t), 0)
		s.open, s.body = t, len(s.bytes)
	}
	s.bytes = r.Append(s.bytes)
	be.PutUint16(s.bytes[s.body-2:], uint16(len(s.bytes)-s.body))
}
