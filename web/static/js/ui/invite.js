import { linkToRoom } from '../link.js';
import { text } from '../text/language.js';
import { byId, byIdAs, focusArena, setText } from './dom.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** @param {import('../game/game.js').Game} game */
export function offerInvite({ session }) {
  const dialog = byIdAs('invite', HTMLDialogElement);
  const link = byIdAs('invite-link', HTMLInputElement);
  const result = byId('invite-result');
  byId('invite-local').hidden = !LOOPBACK.test(location.hostname);

  const open = async () => {
    link.value = linkToRoom(location.href, session.room);
    setText(result, text.inviteCopyByHand);
    dialog.showModal();
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      setText(result, text.inviteCopied);
    } catch {
      // Plain HTTP on a LAN has no clipboard; the link is selected for copying by hand.
    }
  };
  for (const id of ['open-invite', 'share-link']) byId(id).addEventListener('click', open);
  byId('close-invite').addEventListener('click', () => dialog.close());
  dialog.addEventListener('close', focusArena);
}
