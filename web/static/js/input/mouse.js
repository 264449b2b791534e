// The gopher is where the mouse is; the left button is the trigger.

/** @import { Game } from '../game/game.js' */
/** @import { Point } from '../game/rules.js' */

const LEFT = 0;
const LEFT_IS_DOWN = 1;

/** Where an event happened, in CSS pixels on the canvas. @param {MouseEvent} event @param {HTMLElement} canvas */
export function pointOf(event, canvas) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** @param {Game} game @param {HTMLElement} canvas */
export function useMouse({ pilot, viewport, session }, canvas) {
  /** @type {Point | null} Where the pointer is in the arena, while it is over the canvas and in use. */
  let pointer = null;

  /** @param {PointerEvent} event */
  const follow = (event) => {
    const to = viewport.toArena(pointOf(event, canvas));
    pilot.steer(to, pointer ?? to);
    pointer = to;
  };
  /** @param {'pointerdown' | 'pointermove' | 'pointerup'} type @param {(event: PointerEvent) => void} listener */
  const listen = (type, listener) =>
    canvas.addEventListener(type, (event) => {
      if (event.pointerType === 'touch') return;
      follow(event);
      listener(event);
    });

  listen('pointerdown', (event) => {
    if (event.button !== LEFT) return;
    // With capture, a release outside the window still arrives.
    canvas.setPointerCapture(event.pointerId);
    pilot.press('mouse', event.timeStamp);
  });
  listen('pointerup', (event) => {
    if (event.button === LEFT) pilot.release('mouse', event.timeStamp);
  });
  listen('pointermove', (event) => {
    // A second button comes as a move, and so does the first news of a release that was never seen.
    if (event.buttons !== LEFT_IS_DOWN) pilot.cancel('mouse');
  });
  canvas.addEventListener('lostpointercapture', () => pilot.cancel('mouse'));
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());

  const forget = () => {
    pointer = null;
  };
  canvas.addEventListener('pointerleave', forget);
  addEventListener('keydown', forget);
  session.on('spawned', () => {
    if (pointer) pilot.placeAt(pointer);
  });
}
