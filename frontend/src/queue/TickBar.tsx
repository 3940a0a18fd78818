import { Button, Checkbox, Group } from "@mantine/core";
import { X } from "lucide-react";
import rows from "@/ui/Rows.module.css";
import { singleClick } from "@/ui/singleClick";
import { count } from "@/ui/words";
import classes from "./Queue.module.css";
import type { Ticks } from "./useTicks";

export function TickBar({ ticks: { ticked, all, toggleAll, dismiss } }: { ticks: Ticks }) {
  return (
    <Group gap={6} className={`${rows.bar} ${ticked.length ? classes.ticking : ""}`}>
      <Checkbox
        size="xs"
        mr="xs"
        label={ticked.length ? `${count(ticked.length, "alert")} selected` : "Select all"}
        checked={all}
        indeterminate={!all && ticked.length > 0}
        onChange={toggleAll}
      />
      {ticked.length > 0 && (
        <Button size="compact-sm" variant="default" leftSection={<X />} onClick={singleClick(dismiss)}>
          Dismiss {ticked.length.toLocaleString()}
        </Button>
      )}
    </Group>
  );
}
