// Tells the player what is wrong and what happens next.

import { text } from '../text/language.js';
import { byId, focusArena, setText } from './dom.js';

/** @import { Game } from '../game/game.js' */
/** @typedef {keyof typeof text.troubles} Trouble */

// A notice covers part of the arena, so it stays only long enough to be noticed and read.
const NOTICE_MS = 2000;
const CHARACTER_MS = 65;

// An announcement is rare, and may be the only warning of a restart.
const ANNOUNCEMENT_MS = 12000;

/** @type {Map<string, ReturnType<typeof setTimeout>>} */
const timers = new Map();

/** Shows a message in one of the lines at the top, in place of its last. @param {string} id @param {string} message */
export function flash(id, message, shortestMs = NOTICE_MS) {
  const line = byId(id);
  line.textContent = message;
  line.hidden = false;
  clearTimeout(timers.get(id));
  const hide = () => {
    line.hidden = true;
  };
  timers.set(id, setTimeout(hide, shortestMs + message.length * CHARACTER_MS));
}

/** @param {string} message */
export const notify = (message) => flash('notice', message);

/** @param {Game} game @returns {Trouble | null} */
function troubleOf({ connection, session }) {
  if (connection.goodbye in text.troubles) return /** @type {Trouble} */ (connection.goodbye);
  if (connection.state !== 'open') return connection.state === 'connecting' ? 'connecting' : 'lost';
  if (session.roomDown) return 'room_down';
  if (session.phase === 'waiting') return 'room_full';
  if (!session.room && session.rooms.length === 0) return 'no_rooms';
  return session.live ? null : 'connecting';
}

/** @param {Game} game */
export function showMessages(game) {
  const { connection, session } = game;
  const show = () => {
    const trouble = troubleOf(game);
    const [what, next] = trouble ? text.troubles[trouble] : ['', ''];
    byId('trouble').hidden = !trouble;
    byId('trouble').dataset.trouble = trouble ?? '';
    setText(byId('trouble-what'), what);
    // After the colon are the owner's own words, if there are any.
    const reason = (trouble === 'kicked' || trouble === 'banned') && /: (.+)/s.exec(connection.reason)?.[1];
    setText(byId('trouble-next'), reason ? `${text.reason(reason)} ${next}` : next);
    byId('take-back').hidden = connection.state !== 'stopped';
    setText(byId('take-back'), trouble === 'replaced' ? text.takeBack : text.reconnect);
    document.body.classList.toggle('stalled', !session.live);
  };
  connection.on('change', show);
  session.on('change', show);
  show();

  byId('take-back').addEventListener('click', () => {
    connection.connect();
    focusArena();
  });
  session.on('joinFailed', ({ room, code }) =>
    notify(code === 'unknown_server' ? text.noSuchRoom(String(room)) : text.cannotJoin(room)),
  );
  connection.packets.on('announcement', (announcement) =>
    flash('announcement', text.announcement(announcement.text), ANNOUNCEMENT_MS),
  );
  session.on('refused', ({ message }) => notify(text.serverSays(message)));
}
