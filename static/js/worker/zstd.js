// Unpack Zstandard, which not every browser can. The decoder is the reference one, as zstddec compiles it.

/**
 * @param {WebAssembly.Module} compiled The decoder. Its memory is freed with the function that is returned.
 * @returns {Promise<(packed: Uint8Array) => Uint8Array<ArrayBuffer> | null>} Gives null for damaged data.
 */
export async function zstdDecoder(compiled) {
  const instance = await WebAssembly.instantiate(compiled, { env: { emscripten_notify_memory_growth() {} } });
  const { memory, malloc, free, ZSTD_findDecompressedSize, ZSTD_decompress } =
    /** @type {any} */ (instance.exports);
  return (packed) => {
    const source = malloc(packed.length);
    new Uint8Array(memory.buffer).set(packed, source);
    const size = Number(ZSTD_findDecompressedSize(source, packed.length));
    const target = size > 0 && malloc(size);
    const whole = target && ZSTD_decompress(target, size, source, packed.length) === size;
    const content = whole ? new Uint8Array(memory.buffer, target, size).slice() : null;
    free(source);
    free(target);
    return content;
  };
}
