// Calling the server, and asking for its key if it has one.
import { byId } from "./dom.js";

let asking = null;

function askForKey() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("key-dialog");
    byId("key-message").textContent = sessionStorage.apiKey ? "That key is wrong." : "This server needs its API key.";
    dialog.onclose = () => {
      if (byId("key").checkValidity()) sessionStorage.apiKey = byId("key").value.trim();
      byId("key").value = "";
      asking = null;
      resolve();
    };
    dialog.showModal();
  });
  return asking;
}

// Throws an Error that has the server's own message.
export async function call(method, path, { query = {}, json, body, signal } = {}) {
  const headers = json ? { "Content-Type": "application/json" } : {};
  if (sessionStorage.apiKey) headers.Authorization = `Bearer ${sessionStorage.apiKey}`;
  const options = { method, headers, body: json ? JSON.stringify(json) : body, signal };
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer.");
  });
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({ message: `the server answered ${response.status}` }));
  if (response.status !== 403 || !/^(this server needs|the API key)/.test(message)) throw new Error(message);
  await askForKey();
  return call(method, path, { query, json, body, signal });
}

export const get = async (...request) => (await call(...request)).json();
