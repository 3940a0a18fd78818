import { useEffect, useEffectEvent, useState } from "react";
import { refresh } from "./cache";
import { API, withQuery } from "./client";
import type { Message } from "./types";

const SIGNED_OUT = 4401;
const FINAL_CODES = [SIGNED_OUT, 4403, 4404];
const LONGEST_WAIT = 5000;
const LONGEST_SILENCE = 15_000;

/**
 * Keeps a socket open, and returns whether its connection is lost. With `after`, it resumes from that sequence number,
 * and after each loss from the last one seen.
 */
export function useSocket(path: string, onMessage: (message: Message) => void, after?: number): boolean {
  const [lost, setLost] = useState(false);
  const receive = useEffectEvent(onMessage);
  const firstSequence = useEffectEvent(() => after);

  useEffect(() => {
    let sequence = firstSequence();
    let failures = 0;
    let socket: WebSocket;
    let timer: number;

    function open() {
      socket = new WebSocket(
        location.origin.replace("http", "ws") + withQuery(API + path, { after: sequence, heartbeat: 1 }),
      );
      expectWord();
      socket.onmessage = ({ data }) => {
        const message: Message = JSON.parse(data);
        if (sequence !== undefined) sequence = message.seq;
        failures = 0;
        setLost(false);
        expectWord();
        receive(message);
      };
      socket.onclose = ({ code }) => {
        if (!FINAL_CODES.includes(code)) return openAgain();
        close();
        void refresh(code === SIGNED_OUT ? ["session"] : []);
      };
    }

    function close() {
      clearTimeout(timer);
      socket.onclose = socket.onmessage = null;
      socket.close();
    }

    function openAgain() {
      close();
      setLost(true);
      timer = window.setTimeout(open, Math.min(LONGEST_WAIT, 500 * 2 ** failures++));
    }

    // A network that goes silent closes nothing.
    function expectWord() {
      clearTimeout(timer);
      timer = window.setTimeout(openAgain, LONGEST_SILENCE);
    }

    open();
    return close;
  }, [path]);

  return lost;
}
