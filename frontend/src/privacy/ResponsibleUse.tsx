import { Anchor, Text } from "@mantine/core";

/** Stands wherever a source is made. The link opens a new tab, so that a half-filled form stays. */
export function ResponsibleUse() {
  return (
    <Text size="xs" c="dimmed">
      In the EU, reading emotions at work or in education is banned, except for medical or safety reasons. Read{" "}
      <Anchor href="/manual/responsible-use" target="_blank" inherit underline="always">
        what Mien can tell, and where it may be used
      </Anchor>
      .
    </Text>
  );
}
