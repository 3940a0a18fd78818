import { Group } from "@mantine/core";
import { Expression } from "@/faces/Expression";
import { useVocabulary } from "@/faces/vocabulary";
import { TINTS } from "./paint";
import classes from "./Site.module.css";

const tint = (share: number) => ({
  background: `color-mix(in srgb, var(--mantine-color-anchor) ${share * 100}%, transparent)`,
});

export function Legend() {
  const { colours, isMarked, stacked } = useVocabulary();
  return (
    <Group className={classes.legend} gap="0 12px" fz="xs" c="dimmed">
      <span>
        <i className={classes.hatched} /> no face read
      </span>
      <span>
        <i style={tint(TINTS.face)} /> faces read
      </span>
      <span>
        <i style={tint(TINTS.group)} /> a group read
      </span>
      <span>
        <i data-shape="line" /> video
      </span>
      <span>
        <i data-shape="mark" /> alert
      </span>
      {stacked(Object.keys(colours).filter(isMarked)).map((name) => (
        <Expression key={name} name={name} />
      ))}
    </Group>
  );
}
