import { drawnSize } from '../game/rules.js';
import { text } from '../text/language.js';
import { CHARGE_BITS, Charge } from '../wire/packets.js';
import { CHARGED_COLOR, CHARGING_COLOR, colorOf } from './colors.js';
import { drawLabel } from './scene.js';

/** @import { Game } from '../game/game.js' */
/** @import { Point } from '../game/rules.js' */
/** @import { Gopher } from '../wire/packets.js' */
/** @import { Hits } from './hits.js' */
/** @import { Layer, Scene } from './scene.js' */

/**
 * The living gophers, their names over all of them, and the player's own on top.
 * @param {Game} game
 * @param {Hits} hits
 * @returns {Layer}
 */
export function gopherLayer({ world, pilot }, hits) {
  return (scene) => {
    const { me } = world;
    const others = [...world.gophers.values()].filter((gopher) => gopher !== me && (gopher.life > 0 || gopher.visitor));
    for (const gopher of others) drawBody(scene, gopher, gopher.state & CHARGE_BITS, hits);
    for (const gopher of others) drawTag(scene, gopher, false);
    if (me && me.life > 0) {
      drawBody(scene, me, pilot.charge, hits);
      drawTag(scene, me, true);
    }
  };
}

/** @param {Scene} scene @param {Gopher} gopher */
function sizeOf({ rules, scale }, gopher) {
  return Math.round(drawnSize(rules, gopher.visitor ? rules.maxLife : gopher.life) * scale);
}

/** @param {Scene} scene @param {Gopher} gopher @param {number} charge @param {Hits} hits */
function drawBody(scene, gopher, charge, hits) {
  const { pen } = scene;
  const at = scene.placeOf(gopher);
  const size = sizeOf(scene, gopher);
  const sprite = scene.sprites.gopher(colorOf(gopher), hits.lookOf(gopher, scene), size);
  if (gopher.visitor) pen.globalAlpha = 0.6;
  pen.drawImage(sprite, Math.round(at.x - size / 2), Math.round(at.y - size / 2));
  if (gopher.visitor) pen.globalAlpha = 1;
  if (charge !== Charge.none) drawChargeFrame(scene, at, size, charge);
}

/** Dotted yellow while charging, double red when charged. @param {Scene} scene @param {Point} at @param {number} size @param {number} charge */
function drawChargeFrame({ pen, line }, at, size, charge) {
  const charged = charge === Charge.charged;
  pen.strokeStyle = charged ? CHARGED_COLOR : CHARGING_COLOR;
  pen.lineWidth = charged ? line : line * 1.5;
  pen.setLineDash(charged ? [] : [line * 1.5, line * 2]);
  for (const gap of charged ? [1, 3] : [2]) {
    const half = size / 2 + gap * line;
    pen.strokeRect(at.x - half, at.y - half, half * 2, half * 2);
  }
  pen.setLineDash([]);
}

/** @param {Scene} scene @param {Gopher} gopher @param {boolean} own */
function drawTag(scene, gopher, own) {
  const { name, life, bot, visitor } = gopher;
  const maxLife = visitor ? 0 : scene.rules.maxLife;
  const badge = bot ? text.botBadge : '';
  const tag = scene.sprites.tag({ text: name, badge, color: colorOf(gopher), life, maxLife, own }, scene.em);
  const at = scene.placeOf(gopher);
  const reach = sizeOf(scene, gopher) / 2 + scene.line * 4;
  const above = at.y - reach - tag.height;
  drawLabel(scene, tag, at.x, above >= 0 ? above : at.y + reach);
}
