// Stands in for an Owlbear Rodeo room: it installs an extension from its manifest, and answers the
// messages that the SDK sends. It greets the frame once, when that has loaded. A closed panel is
// hidden and goes on running. The frame may not download or open a window.

const { document } = globalThis;
const frame = document.createElement("iframe");
const THEMES = {
  dark: {
    mode: "DARK",
    background: { default: "#1e2231", paper: "#2b2f42" },
    text: { primary: "#ffffff", secondary: "#ffffffb3" },
  },
  light: {
    mode: "LIGHT",
    background: { default: "#e6e8f2", paper: "#f8f9ff" },
    text: { primary: "#000000de", secondary: "#00000099" },
  },
};

const subscribed = new Set();
let state;

const post = (id, data) => frame.contentWindow.postMessage({ id, data }, new URL(frame.src).origin);

const ANSWERS = {
  OBR_ROOM_GET_METADATA: () => ({ metadata: state.metadata }),
  OBR_PLAYER_GET_ROLE: () => ({ role: state.role }),
  OBR_PLAYER_GET_NAME: () => ({ name: state.name }),
  OBR_ACTION_GET_IS_OPEN: () => ({ isOpen: state.isOpen }),
  OBR_THEME_GET_THEME: () => ({ theme: THEMES[state.theme] }),
  OBR_NOTIFICATION_SHOW: () => ({ id: "a-notice" }),
  OBR_ACTION_SET_BADGE_TEXT: () => ({}),
  OBR_ROOM_SET_METADATA: () => ({}),
};
const EVENTS = {
  OBR_ROOM_METADATA: ANSWERS.OBR_ROOM_GET_METADATA,
  OBR_PLAYER: () => ({ player: { role: state.role, name: state.name } }),
  OBR_ACTION_IS_OPEN: ANSWERS.OBR_ACTION_GET_IS_OPEN,
  OBR_THEME: ANSWERS.OBR_THEME_GET_THEME,
};

globalThis.addEventListener("message", async ({ data: message }) => {
  const { id, nonce } = message;
  if (id.endsWith("_SUBSCRIBE")) subscribed.add(id.replace("_SUBSCRIBE", ""));
  const isRefused = state.refuses?.includes(id);
  if (!isRefused) await globalThis.record(message);
  if (nonce) post(`${id}_${isRefused ? "ERROR" : "RESPONSE"}${nonce}`, ANSWERS[id]());
});

/** Each subscriber is told, whether or not its part has changed. `refuses` lists messages to fail. */
globalThis.change = (changes) => {
  state = { ...state, ...changes };
  frame.hidden = !state.isOpen;
  for (const topic of subscribed) post(`${topic}_EVENT_CHANGE`, EVENTS[topic]());
};

globalThis.install = async (address, room, facts) => {
  globalThis.change(facts);
  const { action, permissions } = await (await fetch(address)).json();
  const obrref = btoa(`${globalThis.origin} ${room}`);
  frame.src = `${action.popover}?${new URLSearchParams({ obrref })}`;
  frame.width = action.width;
  frame.height = action.height;
  frame.allow = permissions.map(({ name }) => name).join("; ");
  frame.sandbox = "allow-scripts allow-same-origin allow-forms";
  document.body.append(frame);
  await new Promise((loaded) => (frame.onload = loaded));
  post("OBR_READY", { ref: "a-frame", userId: `id-of-${state.name}` });
};
