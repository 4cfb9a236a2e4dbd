// Saving and loading an origin's IndexedDB. Data travels as JSON text, which keeps half of a
// surrogate pair. `left` lists what was left out, as [store or null, records or 0, reason].

import { ownTimeout } from "../../tab/js/timers.js";
import { decodeStored, encodeStored } from "./indexed_db_values.js";
import { storageChange, storageItems, webStorage } from "./storage.js";

// So that a database fits in one message to the browser.
const DATABASE_ROOM = 30e6;
const DATABASE_TIMEOUT_MS = 5000;

/** @param {IDBRequest} request */
const databaseResult = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Without `upgrade`, a database is neither made nor changed.
 * @param {string} name
 * @param {number} [version]
 * @param {(database: IDBDatabase, transaction: IDBTransaction) => void} [upgrade]
 * @returns {Promise<IDBDatabase>}
 */
function openStoredDatabase(name, version, upgrade) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name, version);
    // A request cannot be withdrawn, so one that comes through late must do nothing.
    let isLate = false;
    const timer = ownTimeout(() => {
      isLate = true;
      reject(new TypeError("a page is using another version of it"));
    }, DATABASE_TIMEOUT_MS);
    request.onupgradeneeded = () => {
      clearTimeout(timer);
      const transaction = /** @type {IDBTransaction} */ (request.transaction);
      try {
        if (isLate || !upgrade) throw new TypeError("it was deleted meanwhile");
        upgrade(request.result, transaction);
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    };
    databaseResult(request)
      .then((database) => (isLate ? database.close() : resolve(database)), reject)
      .finally(() => clearTimeout(timer));
  });
}

/**
 * The browser's own messages may quote a value.
 * @param {any} error
 */
const databaseFault = (error) => (error instanceof TypeError ? error.message : error?.name);

/**
 * @param {() => Promise<IDBDatabase>} opening
 * @param {(database: IDBDatabase) => Promise<Fields>} use
 */
async function usingDatabase(opening, use) {
  let database;
  try {
    database = await opening();
    return await use(database);
  } catch (error) {
    return { left: [[null, 0, databaseFault(error) ?? "the browser gave up"]] };
  } finally {
    database?.close();
  }
}

/** @param {IDBObjectStore | IDBIndex} source */
const describeKeyPath = ({ keyPath }) =>
  keyPath === null ? {} : Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath };

/**
 * @param {IDBObjectStore} store
 * @returns {Fields}
 */
function describeObjectStore(store) {
  const indexes = Array.from(store.indexNames, (name) => {
    const index = store.index(name);
    return { name, ...describeKeyPath(index), multiEntry: index.multiEntry, unique: index.unique };
  });
  const { name, autoIncrement } = store;
  return { name, autoIncrement, ...describeKeyPath(store), indexes, records: [] };
}

/**
 * The records, or why there are none. `skip` is told of each single one that is left out.
 * @param {IDBObjectStore} store
 * @param {number} room
 * @param {number} endsAt
 * @param {(reason: string) => void} skip
 */
function readObjectStore(store, room, endsAt, skip) {
  // A large cache must leave time for the stores after it.
  const stopsAt = performance.now() + (endsAt - performance.now()) / 2;
  return new Promise((resolve, reject) => {
    /** @type {Fields} */
    const found = { size: 0, entries: [] };
    const request = store.openCursor();
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const cursor = request.result;
      if (!cursor) return resolve(found);
      const work = { size: found.size, room, later: [] };
      try {
        const key = store.keyPath === null ? encodeStored("key", cursor.key, work) : {};
        found.entries.push([{ ...key, ...encodeStored("value", cursor.value, work) }, work.later]);
        found.size = work.size;
      } catch (error) {
        skip(databaseFault(error));
      }
      if (found.size > room) resolve({ why: `the limit is ${DATABASE_ROOM / 1e6} MB` });
      else if (performance.now() > stopsAt) resolve({ why: "it needs a longer timeout" });
      else cursor.continue();
    };
  });
}

export const databaseNames = async () => {
  try {
    return (await indexedDB.databases()).map(({ name }) => name).sort();
  } catch {
    return []; // The origin may have none.
  }
};

/**
 * @param {string} name
 * @param {number} seconds
 */
export const databaseRead = (name, seconds) =>
  usingDatabase(
    () => openStoredDatabase(name),
    async (database) => {
      const names = [...database.objectStoreNames];
      /** @type {any} */
      const transaction = names.length ? database.transaction(names) : null;
      const stores = names.map((each) => describeObjectStore(transaction.objectStore(each)));
      /** @type {any[][]} */
      const [left, read] = [[], []];
      const endsAt = performance.now() + seconds * 1000;
      let room = DATABASE_ROOM;
      for (const store of stores) {
        const skip = (/** @type {string} */ reason) => left.push([store.name, 1, reason]);
        const source = transaction.objectStore(store.name);
        const found = await readObjectStore(source, room, endsAt, skip);
        if (found.why) left.push([store.name, 0, found.why]);
        room -= found.size ?? 0;
        read.push([store, found.entries ?? [], skip]);
      }
      // Only now, as waiting for anything else ends the transaction.
      for (const [store, entries, skip] of read) {
        for (const [record, later] of entries) {
          try {
            for (const finish of later) await finish();
            store.records.push(record);
          } catch (error) {
            skip(databaseFault(error));
          }
        }
      }
      return { text: JSON.stringify({ name, version: database.version, stores }), left };
    },
  );

/**
 * @param {Fields[]} stores
 * @param {IDBDatabase} database
 * @param {IDBTransaction} transaction
 */
function addObjectStores(stores, database, transaction) {
  const pathOf = (/** @type {Fields} */ saved) => saved.keyPathArray ?? saved.keyPath;
  for (const saved of stores) {
    const options = { autoIncrement: saved.autoIncrement, keyPath: pathOf(saved) };
    const store = database.objectStoreNames.contains(saved.name)
      ? transaction.objectStore(saved.name)
      : database.createObjectStore(saved.name, options);
    for (const index of saved.indexes) {
      if (store.indexNames.contains(index.name)) continue;
      store.createIndex(index.name, pathOf(index), index);
    }
  }
}

/**
 * @param {IDBDatabase} database
 * @param {Fields} saved
 * @param {(reason: string) => void} skip
 */
async function writeObjectStore(database, saved, skip) {
  const entries = [];
  for (const record of saved.records) {
    try {
      if (!("value" in record || "valueEncoded" in record)) throw new TypeError();
      entries.push([await decodeStored("value", record), await decodeStored("key", record)]);
    } catch {
      skip("the value is malformed");
    }
  }
  const transaction = database.transaction(saved.name, "readwrite");
  const store = transaction.objectStore(saved.name);
  for (const [value, key] of entries) {
    try {
      store.put(value, key).onerror = (event) => {
        event.preventDefault(); // Or the other records would be undone.
        skip(/** @type {any} */ (event.target).error.name);
      };
    } catch (error) {
      skip(/** @type {Error} */ (error).name);
    }
  }
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {string} text */
export const databaseWrite = (text) => {
  const { name, version, stores } = JSON.parse(text);
  const opening = async () => {
    const existing = (await indexedDB.databases()).find((each) => each.name === name);
    if (existing?.version && existing.version > version) {
      throw new TypeError(`it is of version ${version}, and the browser has ${existing.version}`);
    }
    return openStoredDatabase(name, version, (...made) => addObjectStores(stores, ...made));
  };
  return usingDatabase(opening, async (database) => {
    /** @type {unknown[]} */
    const left = [];
    for (const saved of stores) {
      await writeObjectStore(database, saved, (reason) => left.push([saved.name, 1, reason])).catch(
        (error) => left.push([saved.name, 0, error?.name ?? "the browser gave up"]),
      );
    }
    return { left };
  });
};

/** @param {string} kind */
export const storageText = (kind) => JSON.stringify(storageItems(kind));

/**
 * Returns the places of the items that the browser refused, or null where there is no storage.
 * @param {string} kind
 * @param {string} text
 * @param {boolean} clear
 */
export const storageLoad = (kind, text, clear) => {
  const store = webStorage(kind);
  if (!store) return null;
  if (clear) store.clear();
  /** @type {[name: string, value: string][]} */
  const items = JSON.parse(text);
  return items.flatMap((item, place) => (storageChange(kind, [item]) ? [place] : []));
};
