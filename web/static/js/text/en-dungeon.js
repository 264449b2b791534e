// The words of a dungeon, in English.

export const enDungeon = {
  mode: 'Dungeon',
  names: { roots: 'The Old Roots', grotto: 'The Crystal Grotto' },
  difficulties: ['Easy', 'Hard', 'Deadly'],
  jobs: { guard: 'Guard', medic: 'Medic', gunner: 'Gunner', scout: 'Scout' },
  bosses: { badger: 'The Old Badger', spider: 'The Crystal Spider' },

  pickJob: 'Pick your job',
  startsIn: (/** @type {number} */ seconds) => `Starts in ${seconds}`,
  parts: {
    guard: 'Tough and slow. Draws the monsters, and shields friends.',
    medic: 'Heals, and revives three times as fast.',
    gunner: 'Does the most damage, but has the least life.',
    scout: 'The fastest. Slows and marks monsters.',
  },
  abilitiesTitle: 'Abilities',
  abilities: {
    taunt: 'Taunt',
    bulwark: 'Bulwark',
    heal: 'Heal',
    rally: 'Rally',
    fury: 'Fury',
    grenade: 'Grenade',
    snare: 'Snare',
    mark: 'Mark',
  },
  abilityHelp: {
    taunt: 'All monsters go for you, and you are safe for a moment.',
    bulwark: 'Nobody near you can be hurt for a while.',
    heal: 'You and all near you get life back.',
    rally: 'Raises the fallen near you, and hurts monsters there.',
    fury: 'Double damage for a while.',
    grenade: 'Blasts a monster and those round it.',
    snare: 'Slows the monsters near you.',
    mark: 'A monster takes more damage from everyone.',
  },
  /** The key is 0 for a player who taps. */
  abilityLesson: (/** @type {number} */ key, /** @type {string} */ name, /** @type {string} */ help) =>
    `${key ? `Press ${key} for` : 'Tap'} ${name}: ${help}`,
  needless: 'There is nothing in reach to use that on.',
  clickLesson: 'Click to throw a bomb at the nearest monster.',

  chamber: (/** @type {number} */ stage, /** @type {number} */ stages) =>
    stage < stages ? `Chamber ${stage} of ${stages - 1}` : 'The boss’s lair',
  wave: (/** @type {number} */ wave, /** @type {number} */ waves) => `Wave ${wave} of ${waves}`,
  doorOpen: 'Cleared',
  phase: (/** @type {number} */ phase) => `Phase ${phase} of 3`,
  rages: (/** @type {string} */ boss) => `${boss} grows angrier!`,
  left: (/** @type {string} */ time) => `${time} left`,
  down: 'fallen',
  fell: 'has fallen',
  stands: 'is back up',
  advice: {
    stepOff: () => 'Step off the mark!',
    door: () => 'The door is open. Go to it.',
    atDoor: () => 'Wait here for the others.',
    fallen: () => 'You have fallen. You get up when a friend stays beside you, or the chamber is cleared.',
    rising: (/** @type {number} */ seconds) => `A friend is reviving you: ${seconds}…`,
    revive: (/** @type {number} */ _, /** @type {string} */ friend) => `Stay beside ${friend} to revive them.`,
    reviving: (/** @type {number} */ seconds, /** @type {string} */ friend) => `Reviving ${friend}: ${seconds}…`,
  },

  cleared: 'Cleared!',
  lost: 'The run is lost',
  outOfTime: 'Out of time',
  uncounted: 'Unranked, so it does not count',
  figures: { damage: 'Damage', kills: 'Monsters', healing: 'Healing', revives: 'Revives', deaths: 'Falls' },
  tryAgain: 'Try again',
};
