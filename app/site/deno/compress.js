// Deno's side of archives.compress: pack the file `content` into `content.zst`.
import { constants, zstdCompressSync } from "node:zlib";

const content = Deno.readFileSync("content");
const params = { [constants.ZSTD_c_compressionLevel]: 19, [constants.ZSTD_c_checksumFlag]: 1 };
const options = { params, pledgedSrcSize: content.length }; // The decoder asks for the size.
Deno.writeFileSync("content.zst", zstdCompressSync(content, options));
