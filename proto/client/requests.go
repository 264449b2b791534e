package client

import (
	"math"

	"github.com/gopherwar/gopherwar/proto"
)

// Join asks to watch a room, and leaves the one before.
func Join(room proto.ServerID, join proto.Join) proto.Request {
	return proto.MapPacket(proto.TypeJoin, join).To(room)
}

// Spawn enters the fight, or enters it again after death.
func Spawn(room proto.ServerID, spawn proto.Spawn) proto.Request {
	return proto.MapPacket(proto.TypeSpawn, spawn).To(room)
}

// Leave gives up the seat.
func Leave(room proto.ServerID) proto.Request {
	return proto.Packet{Type: proto.TypeLeave}.To(room)
}

// Move puts a joined client's gopher at x, y.
func Move(room proto.ServerID, x, y int) proto.Request {
	move := proto.Move{X: uint16(coordinate(x)), Y: uint16(coordinate(y))}
	return proto.Packet{Type: proto.TypeMove, Body: move.Append(nil)}.To(room)
}

// Charge shows the others how far the missile is charged.
func Charge(room proto.ServerID, charge proto.Charge) proto.Request {
	return proto.Packet{Type: proto.TypeCharge, Body: []byte{byte(charge)}}.To(room)
}

// Fire moves the gopher to x, y and fires from there.
func Fire(room proto.ServerID, kind proto.ShotKind, dir proto.Direction, x, y int) proto.Request {
	fire := proto.Fire{Kind: kind, Dir: dir, X: coordinate(x), Y: coordinate(y)}
	return proto.Packet{Type: proto.TypeFire, Body: fire.Append(nil)}.To(room)
}

// Ping asks the relay for a pong with the same data, of up to [proto.MaxPing] bytes.
func Ping(data []byte) proto.Request {
	return proto.Packet{Type: proto.TypePing, Body: data}.To(proto.Relay)
}

// Rooms asks the relay for its list of rooms.
func Rooms() proto.Request {
	return proto.Packet{Type: proto.TypeRooms}.To(proto.Relay)
}

// coordinate saturates, so that a place far off one edge does not wrap around to the other.
func coordinate(v int) int16 { return int16(min(max(v, math.MinInt16), math.MaxInt16)) }
