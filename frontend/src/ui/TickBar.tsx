import { Checkbox, Group } from "@mantine/core";
import type { ReactNode } from "react";
import rows from "./Rows.module.css";
import { count } from "./words";

interface Props {
  noun: string;
  ticked: number;
  all: boolean;
  onToggleAll: () => void;
  /** What can be done with the ticked rows. */
  children: ReactNode;
}

/** Stands above a list whose rows can be ticked. */
export function TickBar({ noun, ticked, all, onToggleAll, children }: Props) {
  return (
    <Group gap={6} className={rows.bar} data-ticking={ticked > 0 || undefined}>
      <Checkbox
        size="xs"
        mr="xs"
        label={ticked ? `${count(ticked, noun)} selected` : "Select all"}
        checked={all}
        indeterminate={!all && ticked > 0}
        onChange={onToggleAll}
      />
      {ticked > 0 && children}
    </Group>
  );
}
