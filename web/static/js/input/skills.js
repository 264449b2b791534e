// Each skill has its keys, and the right button jumps. The buttons on screen are in ui/skillbar.js.

import { SKILLS } from '../game/skills.js';
import { isGameKey } from './keyboard.js';

const RIGHT = 2;

/** @param {import('../game/game.js').Game} game @param {HTMLElement} canvas */
export function useSkillKeys({ skills }, canvas) {
  addEventListener('keydown', (event) => {
    const skill = Object.values(SKILLS).find(({ keys }) => keys.includes(event.code));
    if (skill && isGameKey(event) && !event.repeat) skills.use(skill, performance.now());
  });
  // Unlike pointerdown, this also comes while the left button is held.
  canvas.addEventListener('mousedown', ({ button }) => {
    if (button === RIGHT) skills.use(SKILLS.hop, performance.now());
  });
}
