// Deno's side of archives.compress: pack the file `content` into `content.zst`.
import { constants, zstdCompressSync } from "node:zlib";

const content = Deno.readFileSync("content");
const level = Number(Deno.args[0]);
const params = { [constants.ZSTD_c_compressionLevel]: level, [constants.ZSTD_c_checksumFlag]: 1 };
const options = { params, pledgedSrcSize: content.length }; // The decoder asks for the size.
Deno.writeFileSync("content.zst", zstdCompressSync(content, options));
