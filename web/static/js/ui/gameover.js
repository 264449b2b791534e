import { isGameKey } from '../input/keyboard.js';
import { text } from '../text/language.js';
import { Kind } from '../wire/packets.js';
import { byId, byIdAs, isolate, setText } from './dom.js';

// A player is usually still firing when hit, and would otherwise never see the screen.
const PAUSE_MS = 500;
// These move around the page and the browser, or open the chat and the menu, or answer an invitation.
const NOT_ANY_KEY = /^(Tab|Escape|Enter|Shift|Control|Alt|Meta|F\d+|[plynm])$/i;

/** @param {import('../game/game.js').Game} game @param {import('../draw/art.js').Art} art */
export function showGameOver({ session, world }, art) {
  const panel = byId('game-over');
  const cause = byId('game-over-cause');
  byIdAs('game-over-art', HTMLImageElement).src = art.gameover.src;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let pause;

  world.on('hit', ({ target, owner, kind }) => {
    if (target !== world.me || target.life > 0) return;
    const shot = kind === Kind.missile ? text.missile : text.bomb;
    setText(
      cause,
      owner === target ? text.killedBySelf(shot) : text.killedBy(isolate(owner?.name ?? text.someone), shot),
    );
  });
  session.on('change', () => {
    const dead = session.phase === 'dead';
    if (dead === !panel.hidden) return;
    panel.hidden = !dead;
    panel.classList.remove('ready');
    clearTimeout(pause);
    if (dead) pause = setTimeout(() => panel.classList.add('ready'), PAUSE_MS);
    else setText(cause, '');
  });

  const proceed = () => {
    if (panel.classList.contains('ready')) session.play();
  };
  byId('arena').addEventListener('pointerdown', proceed);
  addEventListener('keydown', (event) => {
    if (isGameKey(event) && !event.repeat && !NOT_ANY_KEY.test(event.key)) proceed();
  });
}
