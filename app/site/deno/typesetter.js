// The typesetter on the command line. It answers each line of its input with one line.
import { typeset } from "../../../static/js/worker/typesetter.js";

let pending = "";
for await (const piece of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = (pending + piece).split("\n");
  pending = lines.pop() ?? "";
  for (const line of lines) console.log(typeset(line));
}
