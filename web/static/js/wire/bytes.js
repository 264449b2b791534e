// Big-endian numbers in and out of byte arrays.

/** @typedef {'Uint8' | 'Uint16' | 'Uint32' | 'Int8' | 'Int16' | 'Int32' | 'Float32' | 'Float64'} NumberType */

/** @type {Record<NumberType, number>} */
const SIZES = { Uint8: 1, Uint16: 2, Uint32: 4, Int8: 1, Int16: 2, Int32: 4, Float32: 4, Float64: 8 };

/** Throws a RangeError when asked for more than is left. */
export class Reader {
  #bytes;
  #view;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get left() {
    return this.#bytes.length - this.#at;
  }

  /** @param {NumberType} type */
  number(type) {
    return this.#view[`get${type}`](this.#advance(SIZES[type]));
  }

  /** @param {number} count */
  bytes(count) {
    return this.#bytes.subarray(this.#advance(count), this.#at);
  }

  /** @param {number} count */
  #advance(count) {
    if (count > this.left) throw new RangeError(`${count} bytes are needed, but ${this.left} are left`);
    this.#at += count;
    return this.#at - count;
  }
}

const scratch = new DataView(new ArrayBuffer(8));

export class Writer {
  /** @type {number[]} */
  #bytes = [];

  /** @param {NumberType} type @param {number} value */
  number(type, value) {
    scratch[`set${type}`](0, value);
    return this.bytes(new Uint8Array(scratch.buffer, 0, SIZES[type]));
  }

  /** @param {Uint8Array} bytes */
  bytes(bytes) {
    for (const byte of bytes) this.#bytes.push(byte);
    return this;
  }

  finish() {
    return Uint8Array.from(this.#bytes);
  }
}
