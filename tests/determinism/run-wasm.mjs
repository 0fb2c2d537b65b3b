// Runs the wasm build of `trace`, lending it this process's standard input and output.
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

const input = (await buffer(process.stdin)).values();
/** @type {number[]} */
const output = [];
const host = {
  read_byte: () => input.next().value ?? -1,
  write_byte: (/** @type {number} */ byte) => output.push(byte),
};
const module = await WebAssembly.compile(await readFile(process.argv[2] ?? "trace.wasm"));
const { exports } = await WebAssembly.instantiate(module, { host });
const main = /** @type {() => number} */ (exports.main);
process.exitCode = main();
process.stdout.write(Uint8Array.from(output));
