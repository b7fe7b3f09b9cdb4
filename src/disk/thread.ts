// A second thread only ever saves time. Whoever uses one does the work itself if no answer comes.

import { receiveMessageOnPort } from "node:worker_threads";

/** A thread that takes orders in turn. Disposing of it stops it. */
export interface Thread<Order, Answer> extends Disposable {
  /** Gives it an order. */
  send(order: Order): void;
  /** Its next answer, if that comes within some time. Throws what its work threw. */
  receive(milliseconds?: number): Answer | undefined;
}

/** Sends an answer back, and hands some buffers over with it. */
export type Reply<Answer> = (answer: Answer, transfer?: ArrayBuffer[]) => void;

/** Sets a thread up, and gives what it does with each order. */
type Work<Order, Answer, Tools extends unknown[]> = (
  reply: Reply<Answer>,
  ...tools: Tools
) => Promise<(order: Order) => void>;

/**
 * Starts a thread. A bundle or a binary has no second file to load, so the work and its tools
 * travel as source text: they may use nothing from the module around them.
 */
export function startThread<Order, Answer, Tools extends ((...args: never[]) => unknown)[]>(
  work: Work<Order, Answer, Tools>,
  ...tools: Tools
): Thread<Order, Answer> {
  const source = `onmessage = ({ data }) => (${serve})(data, ${work}, [${tools.join(", ")}]);`;
  // Deno takes five times as long to start a worker of `node:worker_threads`.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, {
    type: "module",
  });
  // One that cannot even start just never answers.
  worker.onerror = (event) => event.preventDefault();
  const { port1: ours, port2: theirs } = new MessageChannel();
  const answers = new Int32Array(new SharedArrayBuffer(4));
  worker.postMessage({ port: theirs, answers }, [theirs]);
  let received = 0;
  return {
    send: (order) => ours.postMessage(order),
    receive(milliseconds = 0) {
      if (Atomics.wait(answers, 0, received, milliseconds) === "timed-out") return undefined;
      const arrival = receiveMessageOnPort(ours as never);
      if (arrival) received++;
      if (arrival?.message instanceof Error) throw arrival.message;
      return arrival?.message;
    },
    [Symbol.dispose]() {
      ours.close();
      worker.terminate();
    },
  };
}

async function serve<Order, Answer>(
  { port, answers }: { port: MessagePort; answers: Int32Array },
  work: Work<Order, Answer, unknown[]>,
  tools: unknown[],
): Promise<void> {
  const reply = (answer: unknown, transfer: ArrayBuffer[] = []): void => {
    port.postMessage(answer, transfer);
    Atomics.add(answers, 0, 1);
    Atomics.notify(answers, 0);
  };
  const ready = work(reply, ...tools);
  port.onmessage = ({ data }) => ready.then((follow) => follow(data)).catch(reply);
  await ready.catch(reply);
}
