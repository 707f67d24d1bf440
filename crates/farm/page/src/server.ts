// The server holds the work. Changes are sent one at a time, and each answer replaces the page's copy.

import { batch, computed, signal } from "@preact/signals";
import type { Command, Edit, Exported, Facts, PartDraft, Reply, State } from "./protocol";

const MAX_SCAN_BYTES = 2 ** 30;
const GONE = "the server does not answer. Your work is saved: run the same akb annotate command again";

export type Part = PartDraft & Facts;

export const state = signal<State | null>(null);
export const parts = computed<Part[]>(() => {
  const now = state.value;
  return now?.work.parts.map((part, index) => ({ ...part, ...(now.facts[index] as Facts) })) ?? [];
});
/** The number of requests under way. */
export const waiting = signal(0);
export const message = signal<{ text: string; isError: boolean } | null>(null);
/** The outcome of an export, until the work changes. */
export const exported = signal<Exported | null>(null);

let queue: Promise<unknown> = Promise.resolve();

export function complain(cause: unknown): void {
  const text = cause instanceof Error ? cause.message : String(cause);
  message.value = { text: `${text}.`, isError: true };
}

/** Counts as waiting until it ends. A failure is shown, and gives `undefined`. */
async function tracked<T>(work: Promise<T>): Promise<T | undefined> {
  waiting.value = waiting.peek() + 1;
  try {
    return await work;
  } catch (cause) {
    complain(cause);
    return undefined;
  } finally {
    waiting.value = waiting.peek() - 1;
  }
}

async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`/api/${path}`, init).catch(() => Promise.reject(new Error(GONE)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export function ask<T>(path: string): Promise<T | undefined> {
  return tracked(request(path).then((response) => response.json()));
}

export function askBytes(path: string): Promise<ArrayBuffer | undefined> {
  return tracked(request(path).then((response) => response.arrayBuffer()));
}

export async function load(): Promise<void> {
  state.value = (await ask<State>("state")) ?? state.value;
}

/** Says whether it succeeded. `post` runs once the changes before it are through. */
async function change(post: (now: State) => Promise<Response>): Promise<boolean> {
  const run = async () => {
    message.value = null;
    const response = await post(state.value as State).catch(async (cause) => {
      // Another tab may have moved on.
      await load();
      throw cause;
    });
    const reply: Reply = await response.json();
    batch(() => {
      state.value = reply.state;
      exported.value = reply.exported;
      message.value = reply.notice === null ? null : { text: reply.notice, isError: false };
    });
    return true;
  };
  const done = tracked(queue.then(run));
  queue = done;
  return (await done) ?? false;
}

function post(now: State, command: Command): Promise<Response> {
  const headers = { "content-type": "application/json" };
  return request(`commands/${now.revision}`, { method: "POST", headers, body: JSON.stringify(command) });
}

export function send(command: Command): Promise<boolean> {
  return change((now) => post(now, command));
}

/** A function sees the work as the changes before it have left it. */
export function edit(wanted: Edit | ((now: State) => Edit)): Promise<boolean> {
  return change(async (now) => post(now, { do: "edit", edit: typeof wanted === "function" ? wanted(now) : wanted }));
}

export function partIn(now: State, id: number): PartDraft {
  const part = now.work.parts.find((part) => part.id === id);
  if (!part) throw new Error("that part is not there any more");
  return part;
}

export function addScan(file: File): Promise<boolean> {
  return change(async (now) => {
    if (file.size > MAX_SCAN_BYTES) throw new Error(`${file.name} is larger than the limit of 1024 MiB for a scan`);
    return request(`scans/${now.revision}/${encodeURIComponent(file.name)}`, { method: "POST", body: file });
  });
}
