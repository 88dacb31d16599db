// Lets many pages use the Python of one, since starting another for each would take minutes.
// A page's own runtime.js still makes every call. Only its worker is replaced.
const channel = new BroadcastChannel("python");

window.lendPython = async () => {
  const { runtime } = await import(new URL("../_static/runtime.js", location.href));
  channel.onmessage = async ({ data: { from, id, name, json } }) => {
    const reply = await runtime.call(name, JSON.parse(json)).then(
      (result) => ({ kind: "result", json: JSON.stringify(result) }),
      (error) => ({ kind: "error", message: error.message }),
    );
    channel.postMessage({ to: from, id, ...reply });
  };
};

window.borrowPython = () => {
  window.Worker = class {
    #name = crypto.randomUUID();

    constructor() {
      channel.onmessage = ({ data }) => data.to === this.#name && this.onmessage({ data });
    }

    postMessage(call) {
      channel.postMessage({ ...call, from: this.#name });
    }
  };
};
