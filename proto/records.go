package proto

// State is what a gopher is doing: its Charge in bits 0 and 1, and the flags below.
type State uint8

// Jumped is set in the one record that shows a jump.
const Jumped State = 1 << 2

// Charge returns the charge bits.
func (s State) Charge() Charge { return Charge(s & 3) }

// Gone is a record of a left packet: that player has gone.
type Gone struct{ ID uint16 }

// Moved is a record of a moved packet.
type Moved struct {
	ID    uint16
	X, Y  int16
	State State
}

// Fired is a record of a fired packet: a shot, which replaces the owner's shot in that slot.
type Fired struct {
	Owner        uint16
	Slot         uint8
	Kind         ShotKind
	X, Y, VX, VY int16
	Life         uint16
}

// Missed is a record of a missed packet: the shot is over.
type Missed struct {
	Owner uint16
	Slot  uint8
}

// Hit is a record of a hit packet: the shot is over, and the target has that much life.
type Hit struct {
	Target, Owner uint16
	Slot          uint8
	Life          uint16
}

// Record is an element of the packets whose body is an array. Only this package has such types.
type Record[R any] interface {
	encode(dst []byte) []byte
	layout() (t Type, size int)
	decode(b []byte) R
}

func (Gone) layout() (Type, int)   { return TypeLeft, 2 }
func (Moved) layout() (Type, int)  { return TypeMoved, 7 }
func (Fired) layout() (Type, int)  { return TypeFired, 14 }
func (Missed) layout() (Type, int) { return TypeMissed, 3 }
func (Hit) layout() (Type, int)    { return TypeHit, 7 }

func (r Gone) encode(dst []byte) []byte { return appendWords(dst, r.ID) }

func (Gone) decode(b []byte) Gone { return Gone{be.Uint16(b)} }

func (r Moved) encode(dst []byte) []byte {
	return append(appendWords(dst, r.ID, uint16(r.X), uint16(r.Y)), byte(r.State))
}

func (Moved) decode(b []byte) Moved {
	return Moved{be.Uint16(b), int16At(b, 2), int16At(b, 4), State(b[6])}
}

func (r Fired) encode(dst []byte) []byte {
	dst = append(appendWords(dst, r.Owner), r.Slot, byte(r.Kind))
	return appendWords(dst, uint16(r.X), uint16(r.Y), uint16(r.VX), uint16(r.VY), r.Life)
}

func (Fired) decode(b []byte) Fired {
	return Fired{be.Uint16(b), b[2], ShotKind(b[3]), int16At(b, 4), int16At(b, 6), int16At(b, 8), int16At(b, 10), be.Uint16(b[12:])}
}

func (r Missed) encode(dst []byte) []byte { return append(appendWords(dst, r.Owner), r.Slot) }

func (Missed) decode(b []byte) Missed { return Missed{be.Uint16(b), b[2]} }

func (r Hit) encode(dst []byte) []byte {
	return appendWords(append(appendWords(dst, r.Target, r.Owner), r.Slot), r.Life)
}

func (Hit) decode(b []byte) Hit { return Hit{be.Uint16(b), be.Uint16(b[2:]), b[4], be.Uint16(b[5:])} }

// RecordType returns the type of the packets that hold records of type R.
func RecordType[R Record[R]]() Type {
	var zero R
	t, _ := zero.layout()
	return t
}

// AppendRecord appends a record to a body.
func AppendRecord[R Record[R]](body []byte, r R) []byte { return r.encode(body) }

// EachRecord calls visit with each record of a body. If the body is not whole records, it visits none.
func EachRecord[R Record[R]](body []byte, visit func(R)) error {
	var zero R
	t, size := zero.layout()
	if len(body)%size != 0 {
		return Errorf(CodeBadPacket, "a body of type %#x holds records of %d bytes, so it cannot be %d long", t, size, len(body))
	}
	for ; len(body) > 0; body = body[size:] {
		visit(zero.decode(body))
	}
	return nil
}

// DecodeTick reads the step number in the body of a tick.
func DecodeTick(body []byte) (uint32, error) {
	if len(body) != 4 {
		return 0, Errorf(CodeBadPacket, "a tick is 4 bytes, not %d", len(body))
	}
	return be.Uint32(body), nil
}
