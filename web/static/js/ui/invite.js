// The ways into a room that a player can pass on: its link, a QR code of that, and its code.

import { linkToRoom } from '../link.js';
import { text } from '../text/language.js';
import { groupCode } from '../wire/code.js';
import { Dialog } from './dialog.js';
import { byId, byIdAs, setText } from './dom.js';
import { drawQR } from './qr.js';

/** @import { Place } from '../wire/services.js' */

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * @param {import('../game/game.js').Game} game
 * @param {import('./lobby.js').Lobby} lobby
 * @returns {(place: Place) => void} Shows the invitation to a room.
 */
export function offerInvite({ session, charter }, lobby) {
  const dialog = new Dialog('invite');
  const link = byIdAs('invite-link', HTMLInputElement);
  const result = byId('invite-result');
  const start = byId('invite-start');
  setText(start, text.expedition.start);
  setText(byId('invite-waits'), text.expedition.startsWithFriend);
  byId('invite-local').hidden = !LOOPBACK.test(location.hostname);

  const copy = async () => {
    link.focus({ preventScroll: true });
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      setText(result, text.inviteCopied);
    } catch {
      // Plain HTTP on a LAN has only the old way. If that fails too, the link is selected for copying by hand.
      if (dialog.isOpen && document.execCommand('copy')) setText(result, text.inviteCopied);
    }
  };
  /** @param {Place} place */
  const open = ({ room, code }) => {
    link.value = linkToRoom(location.href, room, code);
    setText(byId('invite-title'), text.inviteTitle(code ? 0 : room));
    setText(byId('invite-code'), code && groupCode(code));
    byId('invite-code-row').hidden = !code;
    byId('invite-unranked').hidden = !(charter.unranked && code === charter.code);
    const holdsRun = code === charter.code && charter.holdRun();
    start.hidden = byId('invite-waits').hidden = !holdsRun;
    byId('close-invite').classList.toggle('primary', !holdsRun);
    setText(result, text.inviteCopyByHand);
    drawQR(byIdAs('invite-qr', HTMLCanvasElement), link.value);
    dialog.open(link);
    copy();
  };
  for (const id of ['open-invite', 'share-link']) byId(id).addEventListener('click', () => open(lobby.place));
  for (const id of ['room-invite', 'alone-invite']) byId(id).addEventListener('click', () => open(session));
  byId('copy-invite').addEventListener('click', copy);
  start.addEventListener('click', () => charter.startRun());
  charter.on('setOut', () => dialog.close());
  session.on('vacated', () => dialog.close());
  return open;
}
