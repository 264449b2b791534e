import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bomb, gopher, ME, startAlive } from './fakes.js';

const shotsOf = (world) => [...world.shots.values()];

test('a shot advances with each tick, but not with its last', (t) => {
  const { relay, world } = startAlive(t);
  relay.say('fired', { records: [bomb(ME, { life: 2 })] });
  relay.say('tick', { n: 8 });
  relay.say('tick', { n: 9 });
  assert.deepEqual([world.tick, shotsOf(world)], [9, [bomb(ME, { x: 520, life: 0 })]]);
  relay.say('missed', { records: [{ owner: ME, slot: 0 }] });
  assert.deepEqual(shotsOf(world), []);
});

test('a shot replaces the one in its slot only', (t) => {
  const { relay, world } = startAlive(t);
  const records = [bomb(ME), bomb(ME, { slot: 1, kind: 1 }), bomb(ME, { x: 7 })];
  relay.say('fired', { records });
  assert.deepEqual(shotsOf(world), [records[2], records[1]]);
});

test('a death is counted and ends the charge; killing yourself earns nothing', (t) => {
  const { relay, world } = startAlive(t, [gopher(1025, { state: 6 }), gopher(1026, { visitor: true })]);
  relay.say('hit', { records: [1025, ME].map((target) => ({ target, owner: ME, slot: 0, life: 0 })) });
  assert.deepEqual(world.ranking(), [
    gopher(ME, { life: 0, kills: 1, deaths: 1 }),
    gopher(1025, { life: 0, deaths: 1, state: 4 }),
  ]);
});

test('unknown ids are skipped', (t) => {
  const { relay, world } = startAlive(t);
  relay.say('moved', { records: [9, ME].map((id) => ({ id, x: -1, y: 2, state: 1 })) });
  relay.say('hit', { records: [{ target: 9, owner: 9, slot: 0, life: 0 }] });
  relay.say('left', { records: [{ id: 9 }] });
  assert.deepEqual([...world.gophers.values()], [gopher(ME, { x: -1, y: 2, state: 1 })]);
});

test('a welcome forgets everything', (t) => {
  const { relay, world } = startAlive(t, [gopher(1025)]);
  relay.say('fired', { records: [bomb(1025)] });
  relay.welcome([gopher(2000)], { id: 2001, tick: 3 });
  assert.deepEqual([world.id, world.tick, [...world.gophers.keys()], shotsOf(world)], [2001, 3, [2000], []]);
});
