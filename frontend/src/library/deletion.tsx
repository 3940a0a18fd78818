import { List, Stack, Text } from "@mantine/core";
import type { Schemas } from "@/api/types";
import { confirmDeletion } from "@/ui/dialogs";
import { count, fileSize } from "@/ui/words";

export type Deletion = Schemas["Deletion"];

function Losses({ deletion }: { deletion: Deletion }) {
  const { size, verdicts, confirmed, corrections, marks, examples, retired_models, held } = deletion;
  const losses = [
    `${fileSize(size)} of footage, with every copy, picture and result`,
    verdicts > 0 && `${count(verdicts, "verdict")}${confirmed ? `, ${confirmed} of them “confirmed”` : ""}`,
    corrections > 0 && count(corrections, "correction"),
    marks > 0 && count(marks, "mark"),
    examples > 0 && `${count(examples, "example")} in the lab`,
    ...retired_models.map(
      (name) =>
        `the model “${name}”, which holds some of those examples and is retired; a source that uses it goes back to the default model`,
    ),
  ];
  return (
    <Stack gap="xs">
      <Text size="sm">This permanently deletes:</Text>
      <List size="sm" spacing={2}>
        {losses.filter(Boolean).map((loss, index) => (
          <List.Item key={index}>{loss}</List.Item>
        ))}
      </List>
      {held > 0 && (
        <Text size="sm">{count(held, "recording stays", "recordings stay")}, because of an incident or a hold.</Text>
      )}
    </Stack>
  );
}

/** Asks before recordings are deleted, and says what goes with them. */
export function confirmLosses(title: string, deletion: Deletion, onConfirm: () => void) {
  confirmDeletion(title, <Losses deletion={deletion} />, onConfirm);
}
