// Package worldtest tests chat, presence, parties and moves between rooms against real processes.
package worldtest
