// The script of the sandboxed frame. It gets a port and Python's files, and then answers orders on that port.
import { Pool } from "./pool.js";

onmessage = ({ source, data: parts, ports: [port] }) => {
  if (source !== parent) return;
  onmessage = null;
  const pool = Pool.open(parts);
  pool.catch(() => {}); // It is reported with each order.
  port.onmessage = async ({ data: [number, order] }) => {
    const answer = await pool.then((opened) => opened.answer(order)).catch((error) => ({
      failed: error.message,
    }));
    port.postMessage([number, answer]);
  };
};
parent.postMessage("ready", "*");
