import { Box, Group, UnstyledButton } from "@mantine/core";
import { type ReactNode, useEffect, useRef } from "react";
import rows from "@/ui/Rows.module.css";

interface Props {
  selected: boolean;
  onSelect: () => void;
  summary: ReactNode;
  /** Unfolds beneath the summary while the row is selected. */
  details?: ReactNode;
  /** A checkbox before the summary. */
  tick?: ReactNode;
  /** Being selected does not scroll the page to it. */
  staysPut?: boolean;
}

export function FlagRow({ selected, onSelect, summary, details, tick, staysPut }: Props) {
  const row = useRef<HTMLLIElement>(null);
  const expanded = selected && !!details;
  useEffect(() => {
    if (selected && !staysPut) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected, staysPut]);
  return (
    <li
      ref={row}
      className={rows.row}
      data-selected={selected || undefined}
      data-expanded={expanded || undefined}
      aria-current={selected}
    >
      <Group gap={0} wrap="nowrap" align="start">
        {tick}
        <UnstyledButton display="block" w="100%" p="sm" style={{ outlineOffset: -2 }} onClick={onSelect}>
          {summary}
        </UnstyledButton>
      </Group>
      {expanded && (
        <Box px="sm" pb="sm">
          {details}
        </Box>
      )}
    </li>
  );
}
