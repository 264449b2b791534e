package proto

// Move is the body of a move or a jump. A joined client's X and Y are signed: convert them with int16.
type Move struct{ ID, X, Y, Z uint16 }

// DecodeMove reads the body of a move or jump that CutPacket or CutRequest returned. It panics on a shorter one.
func DecodeMove(body []byte) Move {
	return Move{be.Uint16(body), be.Uint16(body[2:]), be.Uint16(body[4:]), be.Uint16(body[6:])}
}

// Append appends the body.
func (m Move) Append(dst []byte) []byte { return appendWords(dst, m.ID, m.X, m.Y, m.Z) }

// Skill is the body of a skill.
type Skill struct {
	ID      uint16 `json:"id"`
	SkillID uint16 `json:"skill_id"`
	ToID    uint16 `json:"to_id"`
}

// DecodeSkill reads the body of a skill that CutPacket or CutRequest returned. It panics on a shorter one.
func DecodeSkill(body []byte) Skill {
	return Skill{be.Uint16(body), be.Uint16(body[2:]), be.Uint16(body[4:])}
}

// Append appends the body.
func (s Skill) Append(dst []byte) []byte { return appendWords(dst, s.ID, s.SkillID, s.ToID) }

// Charge says how far a missile is charged.
type Charge uint8

// The charges.
const (
	Uncharged Charge = iota
	Charging
	Charged
)

// DecodeCharge reads the body of a charge.
func DecodeCharge(body []byte) (Charge, error) {
	if len(body) != 1 || Charge(body[0]) > Charged {
		return 0, Errorf(CodeBadPacket, "a charge is one byte: 0 none, 1 charging or 2 charged")
	}
	return Charge(body[0]), nil
}

// ShotKind is a kind of shot.
type ShotKind uint8

// The kinds. A gopher's own bomb and missile fly in the slots of the same numbers.
const (
	Bomb ShotKind = iota
	Missile
)

// Direction is the way that a shot is fired.
type Direction uint8

// The directions.
const (
	Down Direction = iota
	Right
	Up
	Left
)

// Unit returns the direction as a vector of length one.
func (d Direction) Unit() (dx, dy int) {
	return [4]int{0, 1, 0, -1}[d%4], [4]int{1, 0, -1, 0}[d%4]
}

// DirectionOf returns the direction nearest to a movement; a tie is horizontal.
func DirectionOf(dx, dy int) Direction {
	switch horizontal := max(dx, -dx) >= max(dy, -dy); {
	case horizontal && dx >= 0:
		return Right
	case horizontal:
		return Left
	case dy >= 0:
		return Down
	default:
		return Up
	}
}

// Fire is the body of a fire.
type Fire struct {
	Kind ShotKind
	Dir  Direction
	X, Y int16
}

// DecodeFire reads the body of a fire.
func DecodeFire(body []byte) (Fire, error) {
	switch {
	case len(body) != 6:
		return Fire{}, Errorf(CodeBadPacket, "a fire is 6 bytes (kind, dir, x, y), not %d", len(body))
	case ShotKind(body[0]) > Missile:
		return Fire{}, Errorf(CodeBadPacket, "kind %d is neither 0 (bomb) nor 1 (missile)", body[0])
	case Direction(body[1]) > Left:
		return Fire{}, Errorf(CodeBadPacket, "direction %d is not 0 (down), 1 (right), 2 (up) or 3 (left)", body[1])
	}
	return Fire{ShotKind(body[0]), Direction(body[1]), int16At(body, 2), int16At(body, 4)}, nil
}

// Append appends the body.
func (f Fire) Append(dst []byte) []byte {
	return appendWords(append(dst, byte(f.Kind), byte(f.Dir)), uint16(f.X), uint16(f.Y))
}

func appendWords(dst []byte, words ...uint16) []byte {
	for _, w := range words {
		dst = be.AppendUint16(dst, w)
	}
	return dst
}

func int16At(b []byte, at int) int16 { return int16(be.Uint16(b[at:])) }
