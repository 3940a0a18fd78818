import { Text } from "@mantine/core";
import { Bookmark } from "lucide-react";
import type { Mark } from "./queries";

/** It always names the person, so that a mark cannot pass for Mien's flag. */
export function MarkLabel({ mark }: { mark: Mark }) {
  return (
    <Text span size="sm" style={{ overflowWrap: "anywhere" }}>
      <Bookmark color="var(--mantine-color-anchor)" style={{ verticalAlign: -2 }} /> Marked by <bdi>{mark.by}</bdi>
      {mark.text && ": "}
      <bdi style={{ fontWeight: 500 }}>{mark.text}</bdi>
    </Text>
  );
}
