export const INK = '#0d171c';
export const CHARGING_COLOR = '#ffd94a';
export const CHARGED_COLOR = '#ff4d42';
export const GOOD_COLOR = '#8ee67a';
export const SHIELD_COLOR = '#8fe6ff';

const HUES = 24;
// Ids are given out in turn, so a long stride round the colour wheel sets neighbours well apart.
const STRIDE = 7;
// Makes the first player of a room the classic gopher blue.
const FIRST_HUE = 312;

/** A player's colour, the same on every screen. @param {{id: number, visitor?: boolean}} gopher */
export function colorOf({ id, visitor }) {
  if (visitor) return '#c3ced4';
  return `hsl(${(FIRST_HUE + ((id * STRIDE) % HUES) * (360 / HUES)) % 360} 85% 70%)`;
}
