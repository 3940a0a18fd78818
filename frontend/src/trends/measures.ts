import type { Schemas } from "@/api/types";
import { count, percent } from "@/ui/words";

export type Figures = Schemas["TrendFigures"];

export interface Measure {
  label: string;
  about: string;
  colour: string;
  of: (figures: Figures) => number | null;
  write: (value: number) => string;
  /** The value that gets the deepest colour, unless a cell has more. */
  full: number;
}

const [ALERT, ACCENT] = ["var(--mien-alert)", "var(--mantine-color-anchor)"];

export const MEASURES: Record<string, Measure> = {
  alerts: {
    label: "Alerts",
    about: "How many alerts began.",
    colour: ALERT,
    of: ({ alerts }) => alerts,
    write: (n) => n.toLocaleString(),
    full: 3,
  },
  confirmed: {
    label: "Confirmed",
    about: "Of the alerts that were judged, the share that was confirmed.",
    colour: ALERT,
    of: (figures) => figures.confirmed_share,
    write: percent,
    full: 1,
  },
  coverage: {
    label: "Coverage",
    about: "The share of the footage in which Mien could read enough faces to raise an alert.",
    colour: ACCENT,
    of: (figures) => figures.coverage_group,
    write: percent,
    full: 1,
  },
  mood: {
    label: "Mood",
    about: "The share of the readable faces that looked afraid, angry, sad or disgusted.",
    colour: ALERT,
    of: (figures) => figures.negative_share,
    write: percent,
    full: 0.25,
  },
};

export const isEmpty = ({ footage_seconds, alerts }: Figures) => !footage_seconds && !alerts;

/** No alert could be raised, so a count of none would pass for calm. */
export const isBlind = ({ coverage_group, alerts }: Figures) => !coverage_group && !alerts;

export function duration(seconds: number): string {
  const [unit, size] = seconds >= 3600 ? ["hour", 3600] : seconds >= 60 ? ["minute", 60] : ["second", 1];
  return (seconds / size).toLocaleString(undefined, {
    style: "unit",
    unit,
    maximumFractionDigits: seconds >= 60 && seconds < 36000 ? 1 : 0,
  });
}

export const inWords = (figures: Figures) =>
  `${duration(figures.footage_seconds)} of footage. Faces were read ${percent(figures.coverage_faces ?? 0)} of the time, ` +
  `a group ${percent(figures.coverage_group ?? 0)}. ${count(figures.alerts, "alert")}: ${figures.confirmed} confirmed, ${figures.dismissed} dismissed.`;
