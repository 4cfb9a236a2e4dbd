// IndexedDB's keys and values as JSON, in Playwright's encoding. `blob` and `cryptoKey` are ours.

/** @type {Record<string, any>} */
const STORED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

/** @type {Record<string, any>} */
const CONTAINERS = { a: Array, o: Object, m: Map, s: Set };

/** @param {Uint8Array} bytes */
function bytesAsBase64(bytes) {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  }
  return btoa(binary);
}

/** @param {string} text */
const base64AsBuffer = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer;

/**
 * Gives {name: value} where JSON can hold it, or else {nameEncoded: ...}. `work.size` grows by the
 * length, and the result is whole once the functions in `work.later` have run.
 * @param {string} name
 * @param {unknown} stored
 * @param {Fields} work
 */
export function encodeStored(name, stored, work) {
  const ids = new Map();
  let isJson = true;
  /** @type {(value: any) => unknown} */
  const encode = (value) => {
    work.size += typeof value === "string" ? value.length + 4 : 12;
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (value === null) return { v: "null" };
    if (Number.isFinite(value) && !Object.is(value, -0)) return value;
    if (ids.has(value)) return (isJson = false), { ref: ids.get(value) };
    const id = ids.size + 1;
    if (Array.isArray(value)) return ids.set(value, id), { a: Array.from(value, encode), id };
    if (typeof value === "object" && Object.getPrototypeOf(value) === Object.prototype) {
      ids.set(value, id);
      return { o: Object.entries(value).map(([k, v]) => ({ k: encode(k), v: encode(v) })), id };
    }
    isJson = false;
    if (value instanceof Set) return ids.set(value, id), { s: Array.from(value, encode), id };
    if (value instanceof Map) {
      ids.set(value, id);
      return { m: Array.from(value, ([k, v]) => ({ k: encode(k), v: encode(v) })), id };
    }
    return encodeStoredLeaf(value, work);
  };
  const encoded = encode(stored);
  return isJson ? { [name]: stored } : { [`${name}Encoded`]: encoded };
}

/**
 * @param {any} value
 * @param {Fields} work
 */
function encodeStoredLeaf(value, work) {
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value !== "object") return { v: Object.is(value, -0) ? "-0" : String(value) };
  if (value instanceof Date) return { d: value.toJSON() ?? "invalid" };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  work.size += ((value.byteLength ?? value.size ?? 0) * 4) / 3;
  if (work.size > work.room) return null;
  if (value instanceof ArrayBuffer) return { ab: { b: bytesAsBase64(new Uint8Array(value)) } };
  const k = Object.keys(STORED_ARRAYS).find((kind) => value instanceof STORED_ARRAYS[kind]);
  if (k) {
    const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    return { ta: { b: bytesAsBase64(bytes), k } };
  }
  if (value instanceof Blob) {
    const { type, name, lastModified } = /** @type {File} */ (value);
    /** @type {Fields} */
    const blob = { type, name, lastModified };
    work.later.push(async () => {
      blob.b = bytesAsBase64(new Uint8Array(await value.arrayBuffer()));
    });
    return { blob };
  }
  const kind = value[Symbol.toStringTag] ?? value.constructor.name;
  if (kind !== "CryptoKey") throw new TypeError(`${kind} values cannot be copied`);
  if (!value.extractable) throw new TypeError("the browser lets no one export a key in it");
  /** @type {Fields} */
  const cryptoKey = { algorithm: value.algorithm, usages: value.usages };
  work.later.push(async () => {
    cryptoKey.jwk = await crypto.subtle.exportKey("jwk", value);
  });
  return { cryptoKey };
}

/**
 * @param {string} name
 * @param {Fields} record
 */
export async function decodeStored(name, record) {
  if (name in record) return record[name];
  const byId = new Map();
  /** @type {(item: any) => Promise<any>} */
  const decode = async (item) => {
    if (item === null || typeof item !== "object") return item;
    if ("ref" in item) return byId.get(item.ref);
    // Playwright writes a container as {tag: parts, id} or, since later, as [tag, ...parts].
    const isList = Array.isArray(item);
    const tag = isList ? item[0] : ["a", "o", "m", "s"].find((key) => key in item);
    if (!tag) return decodeStoredLeaf(item);
    const hasKeys = tag === "o" || tag === "m";
    /** @type {any[]} */
    let parts = isList ? item.slice(1) : item[tag];
    if (hasKeys && !isList) parts = parts.flatMap(({ k, v }) => [k, v]);
    const made = new CONTAINERS[tag]();
    byId.set(isList ? byId.size + 1 : item.id, made);
    for (let at = 0; at < parts.length; at++) {
      const key = hasKeys ? await decode(parts[at++]) : null;
      const value = await decode(parts[at]);
      if (tag === "a") made.push(value);
      else if (tag === "s") made.add(value);
      else if (tag === "m") made.set(key, value);
      else Object.defineProperty(made, key, { value, enumerable: true, configurable: true });
    }
    return made;
  };
  return decode(record[`${name}Encoded`]);
}

/** @param {Fields} item */
function decodeStoredLeaf(item) {
  if ("v" in item) return item.v === "undefined" ? undefined : item.v === "null" ? null : +item.v;
  if ("bi" in item) return BigInt(item.bi);
  if ("d" in item) return new Date(item.d ?? NaN);
  if (item.r) return new RegExp(item.r.p, item.r.f);
  if (item.e) return Object.assign(new Error(item.e.m), { name: item.e.n, stack: item.e.s });
  if (item.ab) return base64AsBuffer(item.ab.b);
  if (item.ta) return new STORED_ARRAYS[item.ta.k](base64AsBuffer(item.ta.b));
  if (item.blob) {
    const { b, name, ...options } = item.blob;
    const parts = [base64AsBuffer(b)];
    return name === undefined ? new Blob(parts, options) : new File(parts, name, options);
  }
  const { jwk, algorithm, usages } = item.cryptoKey;
  return crypto.subtle.importKey("jwk", jwk, algorithm, true, usages);
}
