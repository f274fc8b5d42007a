// One worker in the sandboxed frame. It answers each message once, and either makes the image or is an interpreter.
import { makeImage, startInterpreter } from "./python.js";

self.onmessage = async ({ data: { scripts, archives, image } }) => {
  try {
    if (archives) {
      const image = await makeImage(scripts, archives);
      return self.postMessage({ image }, { transfer: [image] });
    }
    const run = await startInterpreter(scripts, image);
    self.onmessage = ({ data }) => self.postMessage(run(data.text, data.seconds));
    self.postMessage({});
  } catch (error) {
    self.postMessage({ failed: String(error).slice(0, 300) });
  }
};
