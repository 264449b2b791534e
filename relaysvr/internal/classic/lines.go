package classic

import (
	"strconv"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/gopherwar/gopherwar/proto"
	"github.com/gopherwar/gopherwar/relaysvr/internal/socket"
)

var chargeWords = [4]string{"none", "charging", "charged", "none"}

func isMissile(slot uint8) bool { return slot == uint8(proto.Missile) }

// shotID is the owner's id for a shot. The page keeps one bomb and one missile for each id, so a shot in any
// further slot goes under a made-up one, which no gopher can have.
func shotID(owner uint16, slot uint8) int {
	if slot <= uint8(proto.Missile) {
		return int(owner)
	}
	return int(slot)*100_000 + int(owner)
}

// line is built on the stack; only a long name or an error outgrows lineSize.
type line []byte

const lineSize = 160

func begin(storage *[lineSize]byte, command string) line { return append(storage[:0], command...) }

func (l line) number(n int) line      { return strconv.AppendInt(append(l, ' '), int64(n), 10) }
func (l line) word(w string) line     { return append(append(l, ' '), w...) }
func (l line) special(s uint8) line   { return l.word(strconv.FormatBool(isMissile(s))) }
func (l line) onto(dst []byte) []byte { return socket.AppendFrame(dst, websocket.TextMessage, l) }

func appendAppear(dst []byte, id uint16) []byte {
	return begin(new([lineSize]byte), "appear").number(int(id)).onto(dst)
}

func appendShow(dst []byte, g *proto.Entered) []byte {
	return begin(new([lineSize]byte), "show").number(int(g.ID)).number(int(g.X)).number(int(g.Y)).number(int(g.Life)).
		word(g.Name).word(chargeWords[g.State.Charge()]).onto(dst)
}

func appendBullet(dst []byte, shot *proto.Fired) []byte {
	return begin(new([lineSize]byte), "bullet").number(shotID(shot.Owner, shot.Slot)).number(int(shot.X)).number(int(shot.Y)).
		number(int(proto.DirectionOf(int(shot.VX), int(shot.VY)))).special(shot.Slot).onto(dst)
}

func appendMiss(dst []byte, owner uint16, slot uint8) []byte {
	return begin(new([lineSize]byte), "miss").number(shotID(owner, slot)).special(slot).onto(dst)
}

func appendHit(dst []byte, h proto.Hit) []byte {
	owner := shotID(h.Owner, h.Slot)
	if h.Life == 0 {
		return begin(new([lineSize]byte), "dead").number(int(h.Target)).number(owner).special(h.Slot).onto(dst)
	}
	return begin(new([lineSize]byte), "hit").number(int(h.Target)).number(owner).number(int(h.Life)).special(h.Slot).onto(dst)
}

func appendGone(dst []byte, id uint16) []byte {
	return begin(new([lineSize]byte), "dead").number(int(id)).onto(dst)
}

// AppendError appends an error line. A browser would drop the connection over a message that is not UTF-8.
func AppendError(dst []byte, e *proto.Error) []byte {
	return line("error").word(string(e.Code)).word(strings.ToValidUTF8(e.Message, "?")).onto(dst)
}
