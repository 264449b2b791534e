// The page's address: what a link asks for, and the link that leads to a room.

import { LAST_ROOM } from './wire/packets.js';

// The room cuts a name shorter still, after cleaning it; this only keeps the packet small.
const MAX_NAME = 96;
const MAX_QUOTED_ROOM = 12;

/** @param {string} text @param {number} codePoints */
const cut = (text, codePoints) => [...text].slice(0, codePoints).join('');

/**
 * @param {string} search Such as `?name=Ann&room=2`.
 * @returns {{name: string, room: number, badRoom: string}} `room` is 0 unless the link names a possible room;
 *   `badRoom` is what it names otherwise.
 */
export function readLink(search) {
  const query = new URLSearchParams(search);
  const name = cut((query.get('name') ?? '').trim(), MAX_NAME);
  // NFKC turns the full-width digits of a Japanese keyboard into plain ones.
  const room = (query.get('room') ?? '').normalize('NFKC').trim();
  const isRoom = /^\d+$/.test(room) && Number(room) >= 1 && Number(room) <= LAST_ROOM;
  return { name, room: isRoom ? Number(room) : 0, badRoom: isRoom ? '' : cut(room, MAX_QUOTED_ROOM) };
}

/** It leaves out the name, which the next player must not inherit. @param {string} page @param {number} room */
export function linkToRoom(page, room) {
  const { origin, pathname } = new URL(page);
  return `${origin}${pathname}${room ? `?room=${room}` : ''}`;
}
