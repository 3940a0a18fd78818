import { Button, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { useVocabulary } from "@/faces/vocabulary";
import { total } from "@/ui/numbers";
import classes from "./Lab.module.css";

interface Props {
  tree: Schemas["Node"][];
  /** The line that is shown in detail. */
  line: number;
  onLine: (line: number) => void;
}

function Leaf({ node: { label, counts } }: { node: Schemas["Node"] }) {
  const { colourOf } = useVocabulary();
  return (
    <div className={classes.leaf}>
      <Expression name={label} />
      <Text size="xs" c="dimmed">
        {counts[label].toLocaleString()} of {total(counts).toLocaleString()}
      </Text>
      <div className={classes.shares}>
        {Object.entries(counts).map(([name, number]) => (
          <span key={name} title={`${number} ${name}`} style={{ flexGrow: number, background: colourOf(name) }} />
        ))}
      </div>
    </div>
  );
}

function Branch({ at, ...props }: Props & { at: number }) {
  const node = props.tree[at];
  const { split } = node;
  if (!split) {
    return (
      <li>
        <Leaf node={node} />
      </li>
    );
  }
  const chosen = split.line === props.line;
  return (
    <li>
      <Button
        size="compact-xs"
        radius="xl"
        variant={chosen ? "filled" : "default"}
        aria-pressed={chosen}
        onClick={() => props.onLine(split.line)}
      >
        Line {split.line + 1}
      </Button>
      <ul>
        <Branch {...props} at={split.left} />
        <Branch {...props} at={split.right} />
      </ul>
    </li>
  );
}

export function Tree(props: Props) {
  return (
    <div className={classes.tree}>
      <ul aria-label="Tree">
        <Branch {...props} at={0} />
      </ul>
    </div>
  );
}
