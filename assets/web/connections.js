// Mends how matchbox uses WebRTC in a browser. It waits half a minute for any address that cannot
// be had, misses those that come between its offer and the answer, closes no connection, and panics
// if the browser refuses a peer's signal.

/** How long a description waits for addresses to go with it. Later ones follow by themselves. */
const GATHERING_MS = 250;

/** @type {Set<RTCPeerConnection>} */
const open = new Set();

/** Puts a connection with better manners in place of the browser's. */
export function tendConnections() {
  window.RTCPeerConnection = class extends RTCPeerConnection {
    #isOverdue = false;
    /** @type {RTCPeerConnectionIceEvent[]} */
    #missed = [];

    /** @param {RTCConfiguration} [configuration] */
    constructor(configuration) {
      super(configuration);
      open.add(this);
      this.addEventListener("icecandidate", (event) => {
        if (!this.onicecandidate) {
          this.#missed.push(event);
        }
      });
      this.addEventListener("connectionstatechange", () => {
        if (this.connectionState === "failed") {
          this.close();
        }
      });
    }

    get onicecandidate() {
      return super.onicecandidate;
    }

    set onicecandidate(listener) {
      super.onicecandidate = listener;
      queueMicrotask(() => {
        for (const event of this.#missed.splice(0)) {
          this.onicecandidate?.(event);
        }
      });
    }

    /** @returns {RTCIceGatheringState} */
    get iceGatheringState() {
      return this.#isOverdue ? "complete" : super.iceGatheringState;
    }

    /** @param {RTCLocalSessionDescriptionInit} [description] */
    async setLocalDescription(description) {
      await super.setLocalDescription(description);
      setTimeout(() => {
        this.#isOverdue = true;
        this.dispatchEvent(new Event("icegatheringstatechange"));
      }, GATHERING_MS);
    }

    /** @param {RTCSessionDescriptionInit} description */
    async setRemoteDescription(description) {
      try {
        await super.setRemoteDescription(description);
      } catch {
        this.close();
        // To the game, this is a machine that never answers.
        await new Promise(() => {});
      }
    }

    /** @param {RTCIceCandidateInit | null} [candidate] */
    async addIceCandidate(candidate) {
      await super.addIceCandidate(candidate).catch(() => {});
    }

    close() {
      open.delete(this);
      super.close();
    }
  };
}

/** @param {string} user */
export function hangUp(user) {
  for (const connection of open) {
    if (connection.localDescription?.sdp.includes(`a=ice-ufrag:${user}\r`)) {
      connection.close();
    }
  }
}
