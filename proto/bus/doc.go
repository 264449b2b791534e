// Package bus is the slow path: what servers say to each other over NATS, and a connection that never makes them wait.
// It is for Gopher War's own servers; a client of the game needs none of it.
//
// Each subject is a [Topic] or a [Call] that carries its message's type. Messages are MessagePack maps whose unknown
// keys are skipped, so that the servers of two releases can work together during an upgrade.
package bus
