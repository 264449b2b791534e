// The game without its page: everything here runs without a DOM.

import { Connection } from '../net/connection.js';
import { Session } from '../net/session.js';
import { PACKETS } from '../wire/packets.js';
import { Motion } from './motion.js';
import { Pilot } from './pilot.js';
import { Viewport } from './viewport.js';
import { World } from './world.js';

/** @typedef {ReturnType<typeof createGame>} Game */

/**
 * @param {import('../net/connection.js').Network} network
 * @param {{room: number, seat?: import('../net/session.js').Seat | null}} start
 */
export function createGame(network, start) {
  const connection = new Connection(network);
  const world = new World(connection.packets);
  const session = new Session(connection, world, start);
  const pilot = new Pilot(session, world);
  const motion = new Motion(world);
  pilot.on('fired', (shot) => motion.predict(shot));
  connection.packets.on('error', ({ type }) => {
    if (type === PACKETS.fire.type) motion.retract();
  });
  return { connection, world, session, pilot, motion, viewport: new Viewport() };
}
