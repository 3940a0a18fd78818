import { Check, Eye, EyeOff, Hourglass, type LucideIcon } from "lucide-react";
import type { Coverage } from "@/api/types";
import { percent } from "@/ui/words";

interface Outcome {
  icon: LucideIcon;
  title: string;
  /** A few words more, for a list. */
  brief?: string;
}

/** What it means that footage has no alerts. Only what was read for most of the time gets the tick. */
export function withoutAlerts(coverage: Coverage | null): Outcome {
  if (!coverage) return { icon: Hourglass, title: "Checking what was read" };
  const { level, group, reason } = coverage;
  if (level === "good") return { icon: Check, title: "No alerts" };
  if (level === "none") return { icon: EyeOff, title: "No group could be read", brief: reason ?? undefined };
  const share = group < 0.01 ? "under 1%" : percent(group);
  return { icon: Eye, title: "No alerts where read", brief: `group read ${share} of the time` };
}
