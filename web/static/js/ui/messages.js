// Tells the player what is wrong and what happens next.

import { text } from '../text/language.js';
import { byId, focusArena, setText } from './dom.js';

/** @import { Game } from '../game/game.js' */
/** @typedef {keyof typeof text.troubles} Trouble */

// A notice covers part of the arena, so it stays only long enough to be noticed and read.
const NOTICE_MS = 2000;
const CHARACTER_MS = 65;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let noticeTimer;

/** Shows a line for a few seconds, in place of the last one. @param {string} message */
export function notify(message) {
  const notice = byId('notice');
  notice.textContent = message;
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(
    () => {
      notice.hidden = true;
    },
    NOTICE_MS + message.length * CHARACTER_MS,
  );
}

/** @param {Game} game @returns {Trouble | null} */
function troubleOf({ connection, session }) {
  if (connection.state === 'lost' && connection.goodbye in text.troubles)
    return /** @type {Trouble} */ (connection.goodbye);
  if (connection.state !== 'open') return connection.state;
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
    setText(byId('trouble-next'), next);
    byId('take-back').hidden = trouble !== 'replaced';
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
  session.on('refused', ({ message }) => notify(text.serverSays(message)));
}
