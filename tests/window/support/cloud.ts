/** A cloud model on loopback that speaks OpenAI's protocol, and says what a test tells it to. */
import { text as read } from "node:stream/consumers";
import { serve } from "./server";

/** One answer, which streams until it is ended. */
export interface Answer {
  /** The request's last message. */
  prompt: string;
  write(text: string): void;
  end(text?: string): void;
}

/** How the prompt begins by which a model reads a message. */
const READING = "You turn each message to Ember";

/**
 * Starts the server, and gives the settings that make it Ember's cloud model. Unless a test says what it `reads`,
 * it takes every message for talk, and so fails the check of its abilities: its changes are only proposed.
 */
export async function cloud(answer: (answer: Answer) => void, reads = ({ end }: Answer) => end("talk()")): Promise<Record<string, string>> {
  const { port } = await serve(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(404).end();
    const { messages } = JSON.parse(await read(request)) as { messages: { content: string }[] };
    const send = (data: unknown) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const isReading = messages[0]?.content.startsWith(READING);
    (isReading ? reads : answer)({
      prompt: messages.at(-1)?.content ?? "",
      write: (content) => send({ choices: [{ index: 0, delta: { content } }] }),
      end(content = "") {
        send({ choices: [{ index: 0, delta: { content }, finish_reason: "stop" }] });
        send({ choices: [], usage: isReading ? { prompt_tokens: 1, completion_tokens: 1 } : { prompt_tokens: 200, completion_tokens: 50 } });
        response.end("data: [DONE]\n\n");
      },
    });
  });
  return {
    "cloud.provider": "openai",
    "cloud.url": `http://127.0.0.1:${port}/v1`,
    "app.asked_servers": `http://127.0.0.1:${port}`,
    "cloud.model": "far",
    "cloud.input_price": "0",
    "cloud.output_price": "0",
  };
}
