// The library's ways through bad timing. Its ordinary use is tested against a real server, in cmd/internal/e2e/npmtest.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { start } from '../static/js/client/start.js';
import { encodePacket } from '../static/js/wire/codec.js';
import { PACKETS } from '../static/js/wire/packets.js';
import { CHAT, SAVE, ZONE } from '../static/js/wire/services.js';
import { A, arrive, connect, dial, enter } from './clientrig.js';
import { FakeStorage } from './fakes.js';

const B = { room: 65278, code: 'CFHJ2346', game: 'tag', mode: 'free' };
const codeOf = (call) =>
  call.then(
    () => 'no error',
    (error) => error.code,
  );

test('connect rejects with the reason of a relay that turns it away, and leaves no timer', async (t) => {
  const { relay, connecting } = dial(t);
  relay.socket.onopen();
  relay.say('error', { code: 'server_full', message: 'no space' });
  await assert.rejects(connecting, { code: 'server_full', message: 'no space' });
  assert.equal(relay.clock.countTimers(), 0);
});

test('listeners that are added after the await miss nothing that came with the snapshot', async (t) => {
  const { relay, client } = await connect(t);
  const joining = client.join(A.code);
  relay.say('opened', A);
  await relay.clock.tickAsync(0);
  relay.welcome(A, { state: { n: 0 }, refusal: 'refused' });
  relay.say('patch', { n: 1 });
  relay.say('event', { name: 'hello' });
  const [room, heard] = [await joining, []];
  for (const name of ['state', 'error', 'event'])
    room.on(name, (value) => heard.push(value.n ?? value.code ?? value.name));
  await relay.clock.tickAsync(250);
  assert.deepEqual([heard, room.playing, room.now()], [[0, 'refused', 1, 'hello'], false, 1250]);
});

test('an open that loses its socket asks again, and gives up on a room that stays down', async (t) => {
  const { relay, client } = await connect(t);
  const opening = codeOf(client.open({ game: 'tag' }));
  await relay.reconnect();
  relay.say('opened', A);
  await relay.clock.tickAsync(0);
  assert.deepEqual(relay.heard(), ['open tag', 'open tag', `join ${A.code}`]);
  relay.refuse(A.room, 'join', 'room_down');
  await relay.clock.tickAsync(15_000);
  assert.equal(await opening, 'timeout');
  relay.heard();
  relay.welcome(A);
  assert.deepEqual([relay.heard(), client.room], [['leave '], null]);
});

test('a later call aborts an earlier one, and close ends all and leaves no timer', async (t) => {
  const { relay, client } = await enter(t);
  client.on('error', () => undefined);
  client.say('hello');
  relay.say('invited', { from: 'p2', name: 'Bob', seconds: 30 });
  relay.socket.onclose();
  const calls = [client.queue({ game: 'tag' }), client.join(B.code), client.locate(B.code)].map(codeOf);
  await relay.clock.tickAsync(0);
  client.close();
  assert.deepEqual(await Promise.all(calls), ['aborted', 'closed', 'closed']);
  assert.equal(relay.clock.countTimers(), 0);
});

test('a failed join leaves the player in its room', async (t) => {
  const { relay, client, room, news } = await enter(t);
  const joining = codeOf(client.join(B.code));
  relay.say('opened', B);
  await relay.clock.tickAsync(0);
  relay.refuse(B.room, 'join', 'refused');
  assert.deepEqual([await joining, client.room === room, room.send('move'), news], ['refused', true, true, []]);
});

test('a seat that has run out is replaced and told of, and a room that has gone ends', async (t) => {
  const { relay, room, news } = await enter(t);
  await relay.reconnect();
  assert.deepEqual([room.send('move'), relay.heard()], [false, ['join token']]);
  relay.welcome(A, { id: 1030, state: { m: 1 } });
  assert.deepEqual([room.id, room.state, room.online], ['1030', { m: 1 }, true]);
  await relay.reconnect();
  relay.refuse(A.room, 'join', 'unknown_server');
  await relay.clock.tickAsync(0);
  assert.deepEqual(news, ['seat_lost', 'gone']);
});

test('a room that was left while it was down is left again when it is back', async (t) => {
  const { relay, client, room, news } = await enter(t);
  relay.say('error', { code: 'room_down', message: '', server: A.room });
  await room.leave();
  relay.heard();
  relay.welcome(A, { resumed: true });
  assert.deepEqual([relay.heard(), client.room, news], [['leave '], null, ['left']]);
});

test('the queue goes on past a full room and a lost socket, but not for ever', async (t) => {
  const { relay, client } = await connect(t);
  const match = (place, fields) => {
    relay.say('queued', { waiting: true, mode: 'free' });
    relay.say('opened', place);
    relay.welcome(place, fields);
  };
  const waiting = client.queue({ game: 'tag' });
  await relay.reconnect();
  match(A, { refusal: 'room_full' });
  match(B);
  assert.equal((await waiting).code, B.code);
  assert.deepEqual(relay.heard(), ['queue tag', 'queue tag', `join ${A.code}`, 'queue tag', `join ${B.code}`]);
  relay.say('ended', { room: B.room, reason: 'over' });
  await relay.clock.tickAsync(5000);
  assert.deepEqual(relay.heard(), []);

  const hopeless = codeOf(client.queue({ game: 'tag' }));
  for (const place of [A, B, A]) match(place, { refusal: 'refused' });
  assert.deepEqual([await hopeless, relay.heard().at(-1), client.room], ['no_entry', 'leave ', null]);
  const refused = codeOf(client.queue({ game: 'tag' }));
  relay.refuse(ZONE, 'queue', 'slow_down');
  assert.equal(await refused, 'slow_down');
});

test('a listener that throws costs neither the socket nor the other listeners', async (t) => {
  const { relay, client, room } = await enter(t);
  const [tasks, heard] = [[], []];
  room.on('state', () => assert.fail('a mistake'));
  room.on('state', ({ n }) => heard.push(n));
  const queued = t.mock.method(globalThis, 'queueMicrotask', (task) => tasks.push(task));
  relay.say('patch', { n: 1 });
  queued.mock.restore();
  assert.throws(tasks[0], /a mistake/);
  tasks[1]();
  assert.deepEqual([heard, client.status], [[1], 'online']);
});

test('bad arguments and a damaged memory get clear answers', async (t) => {
  const storage = { getItem: (key) => (key.includes('seat') ? '{"room": "x"' : null) };
  const { client } = await connect(t, { storage });
  const calls = [
    client.open(),
    client.queue({}),
    client.join(A.code, { name: 7 }),
    client.login('Ann'),
    client.join(null),
  ];
  assert.deepEqual(await Promise.all(calls.map(codeOf)), [...Array(4).fill('bad_argument'), 'bad_code']);
  assert.equal(await client.resume(), null);
});

test('a message that cannot be written throws, and names itself', async (t) => {
  const { room } = await enter(t);
  assert.throws(() => room.send('move', { at: new Date() }), { code: 'bad_argument', message: /move.*Date/ });
  assert.throws(() => room.send('move', 'x'.repeat(70_000)), { code: 'bad_argument', message: /bytes/ });
});

test('what cannot be sent is refused, and disturbs neither the socket nor later calls', async (t) => {
  const { relay, client, room } = await enter(t);
  const long = 'x'.repeat(5000);
  const calls = [
    () => client.open({ game: 'tag', options: { at: new Date() } }),
    () => client.open({ game: 'tag', title: long }),
    () => client.open({ game: 'tag', name: long }),
    () => client.join(B.code, null),
    () => client.queue({ game: long }),
    () => client.queue({ game: 'tag', signal: {} }),
    () => client.leaderboard('tag', null),
    () => client.publicRooms(null),
    () => client.resume(5),
    () => client.login('Ann', long),
    () => client.say(long),
    () => client.say('hello', null),
    () => client.say('hello', { to: new Date() }),
    () => client.open({ game: 'tag', title: 5 }),
    () => client.open({ game: 'tag', public: 'yes' }),
    () => client.open({ game: 'tag', options: [] }),
    () => client.leaderboard('tag', { game: 'other' }),
    () => client.publicRooms({ by: 'best' }),
    () => client.party.invite(long),
    () => client.party.travel(),
    () => client.on('chat'),
    () => room.on('stat', () => {}),
    () => client.open({ game: 'tag', option: {} }),
    () => room.send('move', long),
    ...[null, { token: long }, { bodyBytes: 70_000 }].map((options) => () => start({}, 'http://game.example', options)),
  ];
  const outcomes = calls.map((call) => codeOf((async () => call())()));
  assert.deepEqual(relay.heard(), []);
  assert.deepEqual(await Promise.all(outcomes), Array(calls.length).fill('bad_argument'));
  const opening = client.open({ game: 'tag' });
  await arrive(relay, B);
  assert.equal((await opening).code, B.code);
});

test('a message may be as large as bodyBytes, and no larger', async (t) => {
  const { room } = await enter(t, { bodyBytes: 8000 });
  const spare = 8000 - (encodePacket('message', { name: 'move', data: 'x'.repeat(1000) }).length - 4 - 1000);
  assert.equal(room.send('move', 'x'.repeat(spare)), true);
  assert.throws(() => room.send('move', 'x'.repeat(spare + 1)), { code: 'bad_argument', message: /8001 bytes/ });
});

test('a room that was left without a socket is told on the next, and is not resumed', async (t) => {
  const { relay, client, room, news } = await enter(t, { storage: new FakeStorage() });
  relay.socket.onclose();
  await room.leave();
  assert.equal(await client.resume(), null);
  await relay.clock.tickAsync(200);
  relay.socket.onopen();
  relay.refuse(A.room, 'join', 'room_down');
  await relay.clock.tickAsync(100);
  relay.welcome(A, { resumed: true });
  assert.deepEqual([relay.heard(), client.room, news], [['join token', 'join token', 'leave '], null, ['left']]);
});

test('a leave that went into a dead socket is sent again, until it is confirmed', async (t) => {
  const { relay, client, room } = await enter(t);
  room.leave();
  await relay.reconnect();
  relay.welcome(A, { resumed: true });
  relay.say('left', { records: [{ id: 1024 }] });
  await relay.reconnect();
  assert.deepEqual([relay.heard(), client.room], [['leave ', 'join token', 'leave '], null]);
});

test('a member gets a room only when its party leads it, and hears when it is left behind', async (t) => {
  const { relay, client, room } = await enter(t);
  const heard = [];
  for (const name of ['room', 'error']) client.on(name, ({ code }) => heard.push(code));
  relay.say('party', { leader: 'p2', members: [{ player: 'p2' }, { player: 'p1' }] });
  relay.say('error', { code: 'room_down', message: '', server: A.room });
  await room.leave();
  relay.welcome(A, { resumed: true });
  assert.equal(client.room, null);
  relay.say('notice', { event: 'travel', player: 'p2', room: B.room });
  relay.say('queued', { waiting: true, mode: 'free' });
  relay.say('opened', B);
  relay.welcome(B);
  relay.say('notice', { event: 'travel', player: 'p2', room: A.room });
  relay.welcome(A);
  await relay.clock.tickAsync(0);
  assert.deepEqual(heard, ['stranded', B.code, A.code]);
});

for (const [when, isWelcomedFirst] of [
  ['before', false],
  ['after', true],
]) {
  test(`a join that is given up ${when} its welcome does not leave the player in no room`, async (t) => {
    const { relay, client, news } = await enter(t);
    const rooms = [];
    client.on('room', ({ code }) => rooms.push(code));
    const first = codeOf(client.join(B.code));
    relay.say('opened', B);
    await relay.clock.tickAsync(0);
    if (isWelcomedFirst) relay.say('welcome', { ...B, id: 1024, tick: 0, resume: 'token' });
    const second = codeOf(client.join('AAAAAAAA'));
    if (isWelcomedFirst) relay.say('ready');
    else relay.welcome(B);
    relay.refuse(ZONE, 'locate', 'bad_code');
    assert.deepEqual([await first, await second], ['aborted', 'bad_code']);
    assert.deepEqual([rooms, client.room?.code, news], [[B.code], B.code, ['moved']]);
  });
}

test('open and join wait for the zone server, and ask again only when it is back', async (t) => {
  const { relay, client } = await connect(t);
  const opening = client.open({ game: 'tag' });
  relay.refuse(ZONE, 'open', 'service_down');
  await relay.clock.tickAsync(7000);
  assert.deepEqual(relay.heard(), ['open tag']);
  relay.say('party', { leader: '' });
  await relay.clock.tickAsync(2000);
  await arrive(relay, A);
  assert.deepEqual([(await opening).code, relay.heard()], [A.code, ['open tag', `join ${A.code}`]]);

  const joining = codeOf(client.join(B.code));
  relay.refuse(ZONE, 'locate', 'service_down');
  await relay.clock.tickAsync(15_000);
  assert.deepEqual([await joining, relay.heard()], ['timeout', [`locate ${B.code}`]]);
});

test('an empty code resumes no room', async (t) => {
  const { client, room } = await enter(t);
  assert.deepEqual([await client.resume(''), (await client.resume()) === room], [null, true]);
});

test('connect gives the password first, and HTTP requests carry it', async (t) => {
  const { relay, client } = await connect(t, { password: 'open sesame' });
  assert.equal(relay.sent[0], 'unlock open sesame');
  fetch.mock.mockImplementation(async (_, { headers }) => ({ ok: true, json: async () => headers }));
  assert.deepEqual(await client.publicRooms(), { Authorization: 'Bearer open%20sesame' });
});

test('connect without the password fails, although the relay answers pings', async (t) => {
  const { relay, connecting } = dial(t);
  relay.socket.onopen();
  assert.deepEqual(relay.sent, ['rooms ', 'ping ']);
  relay.refuse(0, 'rooms', 'locked');
  assert.equal(await codeOf(connecting), 'locked');
});

test('a refused name ends a wait in the queue, with its own code', async (t) => {
  const { relay, client } = await connect(t);
  const waiting = codeOf(client.queue({ game: 'tag', name: 'Refused' }));
  relay.say('queued', { waiting: true, mode: 'free' });
  relay.say('opened', A);
  relay.refuse(A.room, 'join', 'bad_word');
  assert.equal(await waiting, 'bad_word');
});

test('register, recover and newRecoveryCode each give a code', async (t) => {
  const { relay, client } = await connect(t);
  const calls = [
    () => client.register('Ann', 'long enough'),
    () => client.recover('Ann', 'CODE0', 'longer still'),
    () => client.newRecoveryCode('longer still'),
  ];
  for (const [n, call] of calls.entries()) {
    const asking = call();
    relay.say('account', { name: 'Ann', player: 'a1', token: 'secret', lastRoom: 0, recovery: `CODE${n}` });
    assert.equal(await asking, `CODE${n}`);
  }
  const wrong = codeOf(client.recover('Ann', 'CODE0', 'longer still'));
  relay.refuse(SAVE, 'recover', 'bad_login');
  assert.equal(await wrong, 'bad_login');
});

test('a report is answered, a line is taken back, and a mute has an end', async (t) => {
  const { relay, client } = await enter(t);
  const news = [];
  client.on('unsaid', (at) => news.push(at));
  client.on('error', ({ code, until }) => news.push(code, until));
  relay.say('said', { scope: 'room', from: 'p2', name: 'Bob', text: 'spam', room: A.room, at: 7 });
  const reports = [client.report('p2', { at: 7 }), client.report('p3'), client.report('p2', { at: '7' })].map(codeOf);
  relay.say('reported', { player: 'p2' });
  relay.refuse(CHAT, 'report', 'offline');
  assert.deepEqual(await Promise.all(reports), ['no error', 'offline', 'bad_argument']);

  relay.say('unsaid', { at: 7 });
  client.say('hello');
  relay.say('error', { code: 'silenced', message: 'muted', until: 99, server: CHAT, type: PACKETS.say.type });
  await relay.clock.tickAsync(10);
  assert.deepEqual([news, client.lines], [[7, 'silenced', 99], []]);
});

test('a line that is meant for one player never goes to the room', async (t) => {
  const { relay, client } = await enter(t);
  for (const audience of [{ to: '' }, { to: null }, { to: 'p2', scope: 'room' }, { scope: 'direct' }])
    assert.throws(() => client.say('a secret', audience), { code: 'bad_argument' });
  assert.deepEqual(relay.sent, []);
  for (const audience of [{ to: 'p2' }, { to: 'p2', scope: 'direct' }, { scope: 'party' }]) client.say('hi', audience);
  assert.deepEqual(relay.sent, Array(3).fill('say '));
});

test('an answer to an invitation that is over leaves the other invitations', async (t) => {
  const { relay, client } = await enter(t);
  for (const from of ['p2', 'p3']) relay.say('invited', { from, name: from, seconds: 30 });
  client.on('error', () => undefined);
  for (const inviter of ['p4', 'p3']) {
    client.party.accept(inviter);
    relay.refuse(ZONE, 'partyOp', 'no_invitation');
  }
  assert.deepEqual(client.party.invitations, [{ player: 'p2', name: 'p2', account: undefined }]);
});

test('connect fails with a code when the browser forbids the socket', async () => {
  const dial = () => {
    throw new DOMException('an insecure WebSocket may not be opened from an HTTPS page', 'SecurityError');
  };
  const connecting = start({ dial, storage: () => null, page: '', advice: '' }, 'http://game.example', {});
  await assert.rejects(connecting, { code: 'unreachable', message: /game\.example.*HTTPS page/ });
});
