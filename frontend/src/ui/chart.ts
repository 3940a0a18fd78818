export const DIMMED = "var(--mantine-color-dimmed)";
export const LINE = "var(--mantine-color-default-border)";
export const TEXT = { fontSize: 11, fill: DIMMED };
