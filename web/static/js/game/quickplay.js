/**
 * The fullest room that has space for the player and its party. A tie goes to the room that it is in.
 * @param {import('../wire/packets.js').RoomInfo[]} rooms
 * @param {number} here
 * @param {{seats: number, taken: number[]}} group How many come, and the room of each who plays already and so is no company.
 * @returns {number} 0 if none has space.
 */
export function quickRoom(rooms, here, { seats, taken }) {
  const choices = rooms
    .map((room) => ({ ...room, others: Math.max(room.players - taken.filter((id) => id === room.id).length, 0) }))
    .filter(({ up, others, capacity }) => up && others + seats <= capacity);
  return choices.sort((a, b) => b.others - a.others || Number(b.id === here) - Number(a.id === here))[0]?.id ?? 0;
}
