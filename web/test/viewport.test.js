import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Viewport } from '../static/js/game/viewport.js';
import { RULES } from './fakes.js';

for (const [width, height, turned] of [
  [1920, 1034, false],
  [788, 390, false],
  [960, 1000, false],
  [390, 792, true],
]) {
  test(`${width}x${height} shows a gopher in any corner whole`, () => {
    const viewport = new Viewport();
    viewport.fit({ width, height }, RULES);
    assert.equal(viewport.turned, turned);
    for (const corner of [
      { x: 0, y: 0 },
      { x: 1920, y: 0 },
      { x: 0, y: 1080 },
      { x: 1920, y: 1080 },
    ]) {
      const { x, y } = viewport.toScreen(corner);
      assert.ok(Math.min(x, y, width - x, height - y) > 49.99 * viewport.scale);
      const back = viewport.toArena({ x, y });
      assert.ok(Math.hypot(back.x - corner.x, back.y - corner.y) < 1e-6);
    }
  });
}
