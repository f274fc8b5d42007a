// How far the start has come, for the page's progress bar.

/** @typedef {{progress: number, stage: string, megabytes: string}} Report */

const DOWNLOAD_SHARE = 0.6; // Of the progress bar. The stages of start-up fill the rest.

export class Progress {
  /** @type {Map<string, number>} */
  #received = new Map();
  #total;
  #report;
  #started = 0;
  #stage = "Downloading Python";
  #last = "";

  /** @param {{size: number}[]} files @param {(report: Report) => void} report */
  constructor(files, report) {
    this.#total = files.reduce((sum, file) => sum + file.size, 0);
    this.#report = report;
  }

  /** @param {string} url @param {number} bytes */
  received(url, bytes) {
    this.#received.set(url, Math.max(bytes, this.#received.get(url) ?? 0));
    this.#update();
  }

  /** @param {number} share Of the work that follows the download. @param {string} stage */
  reach(share, stage) {
    [this.#started, this.#stage] = [share, stage];
    this.#update();
  }

  #update() {
    const received = [...this.#received.values()].reduce((sum, bytes) => sum + bytes, 0);
    const progress = DOWNLOAD_SHARE * received / this.#total + (1 - DOWNLOAD_SHARE) * this.#started;
    const megabytes = `${(received / 1e6).toFixed(1)} of ${(this.#total / 1e6).toFixed(1)} MB`;
    if (megabytes + this.#stage !== this.#last) this.#report({ progress, stage: this.#stage, megabytes });
    this.#last = megabytes + this.#stage;
  }
}
