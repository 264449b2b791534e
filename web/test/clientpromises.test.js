// What a release of the client library promises: its names, and what it stores.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { A, arrive, connect, dial, enter } from './clientrig.js';
import { FakeStorage } from './fakes.js';

// Release 1.1.0 promises these for good. Add to them, and never take one away.
const PROMISED = {
  client: `account close join leaderboard lines locate login logout newRecoveryCode on open party player publicRooms
    queue recover register report resume room roundTrip say status token`,
  party: 'accept decline invitations invite kick leader leave members travel',
  room: 'code game id leave now on online playing send state',
  clientEvents: 'account announcement chat error party room status unsaid',
  roomEvents: 'ended error event online state',
};

test('the library has the names that it promises and no others, and the manual has each', async (t) => {
  const { client, room } = await enter(t);
  const manual = readFileSync(new URL('../../docs/javascript.md', import.meta.url), 'utf8');
  const promised = (part) => PROMISED[part].split(/\s+/);
  for (const [part, object] of Object.entries({ client, party: client.party, room })) {
    const names = [object, Object.getPrototypeOf(object)].flatMap(Object.getOwnPropertyNames);
    assert.deepEqual(names.filter((name) => name !== 'constructor').sort(), promised(part));
  }
  for (const name of promised('clientEvents')) client.on(name, () => undefined);
  for (const name of promised('roomEvents')) room.on(name, () => undefined);
  for (const name of Object.keys(PROMISED).flatMap(promised)) assert.match(manual, new RegExp(`\`${name}[\`(]`));
});

// What release 1.1.0 keeps for a player in room A who is logged in. Never change it: add what is new beside it.
const KEPT = {
  'gopherwar http://game.example/ login': 'secret',
  'gopherwar http://game.example/ seat/games/tag/': '{"room":65279,"code":"K7QXW2M4","token":"token","name":"Ann"}',
};
const ANN = { name: 'Ann', player: 'a1', lastRoom: 0 };

test('the login and the seat are kept as release 1.1.0 keeps them, and no password is', async (t) => {
  const storage = new FakeStorage();
  const { relay, client } = await connect(t, { storage, password: 'open sesame' });
  const registering = client.register('Ann', 'long enough');
  relay.say('account', { ...ANN, token: 'secret', recovery: 'CODE' });
  await registering;
  const opening = client.open({ game: 'tag', name: 'Ann' });
  await arrive(relay, A);
  await opening;
  assert.deepEqual({ ...storage }, KEPT);
});

test('what release 1.1.0 has kept logs in and takes the seat back', async (t) => {
  const { relay, connecting } = dial(t, { storage: new FakeStorage(KEPT) });
  relay.socket.onopen();
  assert.ok(relay.sent.includes('login secret'));
  relay.say('account', ANN);
  const client = await connecting;
  const resuming = client.resume();
  assert.deepEqual(relay.heard(), ['join token']);
  relay.welcome(A, { resumed: true });
  assert.deepEqual([(await resuming).code, client.account, client.token], [A.code, 'Ann', 'secret']);
});
