// Package proto is Gopher War's wire protocol, for people who write clients. It does no I/O; the package client
// beneath it connects and plays.
//
// A client sends a [Request] and hears a [Packet]. [Request.Append] and [CutPacket] turn them into bytes and back.
// The packet's [Type] says which of three forms its body has:
//
//   - a few fixed fields, such as [Move] and [Fire], each with an Append method and a Decode function;
//   - a MessagePack map, such as [Join] and [Welcome]: see [MapPacket] and [DecodeMap];
//   - an array of records, such as [Moved] and [Hit]: see [EachRecord].
//
// [Describe] shows any packet as text, and [ParseLine] reads one that a person has typed.
// [Rules] and [SkillRules] hold the numbers of the game, each with its range as a [Setting].
//
// A later release may add types, codes and struct fields: skip those that you do not know, and name the fields in literals.
package proto
