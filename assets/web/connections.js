// Mends how matchbox uses WebRTC in a browser. It waits half a minute for any address that cannot
// be had, closes no connection, and panics if the browser refuses a peer's signal.

/** Ample for a STUN or TURN server on another continent. */
const GATHERING_MS = 2000;

/** @type {Set<RTCPeerConnection>} */
const open = new Set();

/** Puts a connection with better manners in place of the browser's. */
export function tendConnections() {
  window.RTCPeerConnection = class extends RTCPeerConnection {
    #isOverdue = false;

    /** @param {RTCConfiguration} [configuration] */
    constructor(configuration) {
      super(configuration);
      open.add(this);
      this.addEventListener("connectionstatechange", () => {
        if (this.connectionState === "failed") {
          this.close();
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
