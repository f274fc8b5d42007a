// The interpreters, each in a worker of its own, so that ending one leaves nothing of it behind.
//
// Order                        Answer
// {run: number, text, seconds} {text}, or {ended: why} if that interpreter had to be ended
// {end: number}                {}
// {warm: true}                 {}, once an interpreter is ready
// {stop: true}                 {}. Every interpreter that owes an answer is ended
//
// Any of them may be answered {refused: reason}, if Python cannot start.

const GRACE = 0.8; // Seconds for Python to stop by itself and say where it was.
const SECONDS_TO_START = 120;
const LONGEST_ANSWER = 48_000_000; // Characters.

/** A worker that answers one message at a time. */
class Line {
  #worker;
  /** @type {((answer: any) => void) | undefined} */
  #hear;
  /** Why it was ended. */
  ended = "";
  owed = 0;
  /** @type {Promise<any>} */
  #last = Promise.resolve();

  /** @param {string} address */
  constructor(address) {
    this.#worker = new Worker(address, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear ? this.#hear(Object(data)) : this.end("broken");
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end("broken");
    };
  }

  /** @param {object} message @param {number} seconds They count from its turn. */
  ask(message, seconds) {
    this.owed++;
    return this.#last = this.#last.then(() =>
      new Promise((resolve) => {
        if (this.ended) return resolve({ ended: this.ended });
        const timer = setTimeout(() => this.end("time"), 1000 * seconds);
        this.#hear = (answer) => {
          clearTimeout(timer);
          this.#hear = undefined;
          resolve(answer);
        };
        this.#worker.postMessage(message);
      })
    ).finally(() => this.owed--);
  }

  /** @param {string} why */
  end(why) {
    this.ended ||= why;
    this.#worker.terminate();
    this.#hear?.({ ended: this.ended });
  }
}

export class Pool {
  /** @type {Map<number, {line: Line, ready: Promise<any>}>} */
  #interpreters = new Map();
  /** @type {{line: Line, ready: Promise<any>} | undefined} */
  #spare;
  #address;
  #first;

  /** @param {string} address Of the worker's script. @param {object} first The message that starts an interpreter. */
  constructor(address, first) {
    this.#address = address;
    this.#first = first;
  }

  /** @param {{worker: string, scripts: object, archives: object}} parts */
  static async open({ worker, scripts, archives }) {
    const maker = new Line(worker);
    const { image } = await started(maker.ask({ scripts, archives }, SECONDS_TO_START)).finally(() =>
      maker.end("stopped")
    );
    return new Pool(worker, { scripts, image });
  }

  /** @param {any} order */
  async answer(order) {
    if ("run" in order) return await this.#run(order);
    if (order.warm) await started((this.#spare ??= this.#start()).ready);
    for (const [number, { line }] of this.#interpreters) {
      if (order.end !== number && !(order.stop && line.owed)) continue;
      line.end("stopped");
      this.#interpreters.delete(number);
    }
    return {};
  }

  #start() {
    const line = new Line(this.#address);
    return { line, ready: line.ask(this.#first, SECONDS_TO_START) };
  }

  /** @param {{run: number, text: string, seconds: number}} order */
  async #run({ run, text, seconds }) {
    let interpreter = this.#interpreters.get(run);
    if (!interpreter || interpreter.line.ended) {
      this.#interpreters.set(run, interpreter = this.#spare ?? this.#start());
      this.#spare = undefined;
    }
    const { line, ready } = interpreter, asked = line.ask({ text, seconds }, seconds + GRACE);
    await started(ready);
    const answer = await asked;
    this.#spare ??= this.#start(); // Only now, or its start would slow that answer down.
    if (typeof answer.text === "string" && answer.text.length <= LONGEST_ANSWER) return { text: answer.text };
    line.end(typeof answer.ended === "string" ? answer.ended.slice(0, 20) : "memory");
    return { ended: line.ended };
  }
}

/** @param {Promise<any>} asked The first answer of a worker, which has run no stranger's code yet. */
async function started(asked) {
  const answer = await asked;
  if (answer.failed) throw new Error(answer.failed);
  if (answer.ended && answer.ended !== "stopped") throw new Error("its worker did not start");
  return answer;
}
