// A worker that answers each message a tick later, for frames.js.

onmessage = () => setTimeout(() => postMessage(null), 15);
