// The keys to this browser's seats, each with a note of how its holder was playing.
// src/store/browser.rs calls these functions.
//
// Keys are in local storage, so that they outlast a closed tab. A tab holds a lease on its key, and
// another tab in the same room takes another key. Web Locks would do that, but not over plain http.

const PREFIX = "dragback seat ";
/** A tab that has not renewed its lease for this long has crashed or is frozen. */
const LEASE_MS = 4000;
const RENEWAL_MS = 500;
/** A key that has not been used for this long belongs to a room that has closed. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

/** @typedef {{ secret: number[], note: number[], usedAt: number, isHeld: boolean }} Seat */

/** @type {Map<string, Seat>} The seats that this tab holds, by their names in storage. */
const held = new Map();

/**
 * With storage turned off a player can still play, only not come back to their seat.
 *
 * @template T
 * @param {() => T} use
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} name */
function read(name) {
  return attempt(() => {
    /** @type {unknown} */
    const stored = JSON.parse(localStorage.getItem(name) ?? "");
    const seat = /** @type {Seat} */ (stored);
    return seat.secret.length === 32 && Array.isArray(seat.note) ? seat : undefined;
  });
}

/**
 * @param {string} name
 * @param {Seat} seat
 */
function write(name, seat) {
  seat.usedAt = Date.now();
  attempt(() => localStorage.setItem(name, JSON.stringify(seat)));
}

/** @param {string} prefix */
function storedNames(prefix) {
  return (attempt(() => Object.keys(localStorage)) ?? []).filter((name) => name.startsWith(prefix));
}

/**
 * The seat in `room` that this tab had before a reload, or else the one that was left last.
 *
 * @param {string} room
 */
function freeSeat(room) {
  const own = attempt(() => sessionStorage.getItem(PREFIX + room));
  const seats = storedNames(`${PREFIX}${room} `).flatMap((name) => {
    const seat = read(name);
    const isFree = seat && (!seat.isHeld || Math.abs(Date.now() - seat.usedAt) > LEASE_MS);
    return isFree ? [{ name, seat }] : [];
  });
  seats.sort((one, other) => other.seat.usedAt - one.seat.usedAt);
  return seats.find(({ name }) => name === own) ?? seats.at(0);
}

/** @param {string} room */
export function lastNote(room) {
  return new Uint8Array(freeSeat(room)?.seat.note ?? []);
}

/**
 * Takes a free seat in `room`, or a new one with `secret`. Returns its name.
 *
 * @param {string} room
 * @param {Uint8Array} secret
 */
export function takeSeat(room, secret) {
  for (const name of storedNames(PREFIX)) {
    if (Date.now() - (read(name)?.usedAt ?? 0) > KEPT_MS) {
      localStorage.removeItem(name);
    }
  }
  const { name, seat } = freeSeat(room) ?? {
    name: `${PREFIX}${room} ${Math.random()}`,
    seat: { secret: [...secret], note: [], usedAt: 0, isHeld: true },
  };
  seat.isHeld = true;
  held.set(name, seat);
  write(name, seat);
  attempt(() => sessionStorage.setItem(PREFIX + room, name));
  return name;
}

/** @param {string} name */
export function secretOf(name) {
  return new Uint8Array(held.get(name)?.secret ?? []);
}

/**
 * @param {string} name
 * @param {Uint8Array} note
 */
export function renewSeat(name, note) {
  const seat = held.get(name);
  if (seat && (Math.abs(Date.now() - seat.usedAt) > RENEWAL_MS || seat.note.join() !== note.join())) {
    seat.note = [...note];
    write(name, seat);
  }
}

/** @param {string} name */
export function releaseSeat(name) {
  const seat = held.get(name);
  if (seat) {
    held.delete(name);
    write(name, { ...seat, isHeld: false });
  }
}

export function releaseSeats() {
  [...held.keys()].forEach(releaseSeat);
}
