// The two containers of a scene, .rkb and .rk.json, opened into one document.

export const VERSION = 1;
const MAGIC = [0x89, 0x52, 0x4b, 0x42, 0x0d, 0x0a, 0x1a, 0x0a];
const HEADER = 32; // bytes
const CHECKED_FROM = 16; // the first byte that the checksum covers

/** A file that cannot be read. Its message is for people. */
export class SceneError extends Error {
  name = "SceneError";
}

/**
 * @param {Uint8Array} bytes
 * @returns {{document: object, arrays: Uint8Array | null}} The JSON, and a binary file's arrays.
 */
export function open(bytes) {
  const binary = MAGIC.every((byte, at) => bytes[at] === byte);
  const { json, arrays } = binary ? split(bytes) : { json: bytes, arrays: null };
  const document = parse(json);
  if (document?.format !== "rigidkit") {
    throw new SceneError("This is not a RigidKit scene. Export an .rkb or an .rk.json.");
  }
  checkVersion(document.version);
  return { document, arrays };
}

function split(bytes) {
  const cutShort = new SceneError("The end of the file is missing. Copy or export it again.");
  if (bytes.length < HEADER) throw cutShort;
  const header = new DataView(bytes.buffer, bytes.byteOffset, HEADER);
  checkVersion(header.getUint32(8, true));
  const middle = HEADER + Number(header.getBigUint64(16, true));
  if (bytes.length < middle + Number(header.getBigUint64(24, true))) throw cutShort;
  if (crc32(bytes.subarray(CHECKED_FROM)) !== header.getUint32(12, true)) {
    throw new SceneError("The file is damaged: its checksum is wrong. Copy or export it again.");
  }
  // Typed arrays must be aligned, and a Buffer of Node's may start anywhere.
  const arrays = bytes.subarray(middle);
  const aligned = arrays.byteOffset % 4 ? new Uint8Array(arrays) : arrays;
  return { json: bytes.subarray(HEADER, middle), arrays: aligned };
}

function parse(bytes) {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/^\s*\{/.test(text)) return null; // it was never meant as JSON
    throw new SceneError(`The JSON is broken (${error.message}). Mend it, or export it again.`);
  }
}

function checkVersion(version) {
  if (version === VERSION) return;
  const problem = `The file has format version ${version}, and this loader reads ${VERSION}.`;
  throw new SceneError(`${problem} Take the loader of the RigidKit that wrote it.`);
}

const CRC_OF_BYTE = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1;
  return crc;
});

function crc32(bytes) {
  let crc = ~0;
  for (let at = 0; at < bytes.length; at++) {
    crc = CRC_OF_BYTE[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
  }
  return ~crc >>> 0;
}
