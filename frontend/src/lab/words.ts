import type { Schemas } from "@/api/types";

export const finePercent = (share: number | null) => (share === null ? "–" : `${(share * 100).toFixed(1)}%`);

export const interval = ({ low, high }: Schemas["Estimate"]) => `${finePercent(low)} to ${finePercent(high)}`;
