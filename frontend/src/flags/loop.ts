import type { Flag } from "@/api/types";
import type { Span } from "@/timeline/span";

const LEAD_IN = 4;
const LEAD_OUT = 2;
const LONGEST = 20;

/** It starts early enough to show what the group reacted to. While the flag grows, it runs on to the newest footage. */
export function sceneOf({ start, end, ongoing }: Flag): Span {
  const from = Math.max(0, start - LEAD_IN);
  return { start: from, end: Math.min(ongoing ? Infinity : end + LEAD_OUT, from + LONGEST) };
}
